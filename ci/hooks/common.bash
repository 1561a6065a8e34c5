# SPDX-License-Identifier: GPL-2.0-only
# Shared by the hooks. They run at the top of a kernel checkout, through "perfvet hooks run".

set -u
PERFVET=${PERFVET:-perfvet}

# How far below HEAD a patch's commit is looked for.
SEARCH_DEPTH=500
# For how long the later patches of a series are answered from the check made for the first.
REUSE_MINUTES=30

# In a partial clone, git would fetch what it lacks into the user's repository.
export GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL=

mapfile -t options < <(git config --get-all perfvet.option)
top=$(git rev-parse --show-toplevel) || exit 2
# git exports these to its hooks; perfvet runs git in other folders too.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX

# As cache_temp_dir() does it: a later run removes the folder if this lock is no longer held.
store=${PERFVET_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perfvet}/store-1
name=tmp/hook-$$-$RANDOM$RANDOM
scratch=$store/$name
(umask 077 && mkdir -p "$store/tmp" "$store/locks/tmp") || exit 2
exec {lock}>"$store/locks/$name" && flock "$lock" && mkdir "$scratch" || exit 2
trap 'rm -rf "$scratch" "$store/locks/tmp/${scratch##*/}"' EXIT

die() {
	printf 'perfvet: %s\n' "$1" >&2
	exit 2
}

# check SERIES [FLAG]...
check() {
	"$PERFVET" check --kernel "$top" --series "$@" "${options[@]}" </dev/null {lock}>&-
}

# Prints what the diff in the mail $1 has in common with its commit, if it is one of git's.
patch_id() {
	git mailinfo "$scratch/message" "$scratch/diff" <"$1" >/dev/null 2>&1 ||
		cp "$1" "$scratch/diff"
	{ echo "commit $(git hash-object "$1")" && cat "$scratch/diff"; } |
		git patch-id --stable | cut -d ' ' -f 1
}

# Sets subject, and tag, number and total from one such as "[PATCH v2 2/3] ...".
read_numbering() {
	# Only the tags at its start count: a title may hold "OFFCORE_RSP_[0/1]".
	local pattern='^Subject: *(\[[^]]*\] *)*\[([^]]*[^]0-9])?([0-9]+)(/| of )([0-9]+)[^]]*\]'

	subject=$(git mailinfo -k /dev/null /dev/null <"$1" 2>/dev/null | grep -a '^Subject: ')
	tag='' number=1 total=1
	if [[ $subject =~ $pattern ]]; then
		tag=${BASH_REMATCH[2]} number=$((10#${BASH_REMATCH[3]})) total=$((10#${BASH_REMATCH[5]}))
	fi
}

# Prints the commit at or below HEAD that has the patch id $1.
find_commit() {
	git log --patch --no-color --no-ext-diff --no-show-signature --format='commit %H' \
		--first-parent --min-parents=1 --max-parents=1 --max-count=$SEARCH_DEPTH 2>/dev/null |
		git patch-id --stable 2>/dev/null | sed -n "/^$1 /{s///p;q}"
}

# The series is the commits around $1, as its subject numbers them. Sets series, patch and key.
series_from_branch() {
	local base tip

	base=$(git rev-parse --quiet --verify "$1~$number") ||
		die "patch $number/$total has fewer than $number commits below it; format the series again"
	tip=$({ echo "$1" && git rev-list --first-parent --reverse "$1..HEAD"; } |
		head -n $((total > number ? total - number + 1 : 1)) | tail -n 1)
	series=$base..$tip patch=$1 key=$series
}

# A series from another branch, or edited by hand, starts where its first patch was made.
record_base() {
	local from commit base

	grep -qs '^base-commit: ' "$series"/* && return
	read -r from commit _ <"$1"
	[[ $from == From && $commit =~ ^[0-9a-f]{40,}$ ]] &&
		base=$(git rev-parse --quiet --verify "$commit^") &&
		printf '\nbase-commit: %s\n' "$base" >>"$1"
}

# The series is the mail $1 and those beside it. Sets series, patch and key.
series_from_files() {
	local own=$number kind=$tag/$total file copy

	series=$scratch/series patch=$number
	mkdir "$series" && cp "$1" "$series/$(printf %04d "$own").patch" || exit 2
	for file in "$(dirname "$1")"/*.{patch,eml}; do
		[[ -f $file && ! $file -ef $1 && $kind != */1 ]] || continue
		read_numbering "$file"
		[[ $tag/$total == "$kind" ]] || continue
		copy=$series/$(printf %04d "$number").patch
		[[ ! -e $copy ]] ||
			die "two files beside the patch are number $number/$total; move the old one away"
		cp "$file" "$copy" || exit 2
	done
	number=$own
	[[ -f $series/0001.patch ]] ||
		die "patch $own is not on this branch, and patch 1 is not beside it; check its branch out"
	record_base "$series/0001.patch"
	key=$(git rev-parse HEAD && cat "$series"/*)
}

# Prints the sums of the files that the options name: waivers, contracts and configs.
option_files() {
	local word

	for word in "${options[@]}"; do
		word=${word#--*=}
		[[ -e $word ]] || word=${word#*:}
		[[ ! -e $word ]] || find -L "$(realpath -- "$word")" -maxdepth 1 -type f -exec cksum {} +
	done
}

# Sets result to the saved check of $series, which is made now if $number is 1 or there is none.
check_once() {
	local dir=$store/results/hooks status

	mkdir -p "$dir" || exit 2
	find "$dir" -type f -mmin +$REUSE_MINUTES -delete
	result=$dir/$(printf '%s\n' "$key" "$PERFVET" "${options[@]}" "$(option_files)" |
		git hash-object --stdin).json
	((number > 1)) && [[ -s $result ]] && return
	rm -f "$result"
	check "$series" --format json "$@" >"$scratch/result.json"
	status=$?
	[[ -s $scratch/result.json ]] || exit 2
	# What could not be checked is tried again: the missing tool may be there by then.
	if ((status <= 1)) && cp "$scratch/result.json" "$result.$$"; then
		mv "$result.$$" "$result"
	fi
	result=$scratch/result.json
}

# answer MAIL FORMAT [FLAG]...: reports on one patch, from a check of its whole series.
answer() {
	local mail=$1 format=$2 id commit status

	shift 2
	[[ -r $mail ]] || die "cannot read the patch"
	read_numbering "$mail"
	id=$(patch_id "$mail")
	# A cover letter or a reply may show a diff, but is no patch. A quilt patch has no id.
	[[ $subject != 'Subject: '[Rr][Ee]:* ]] && ((number > 0)) || return 0
	[[ -n $id ]] || grep -qa '^@@ -' "$scratch/diff" || return 0
	commit=${id:+$(find_commit "$id")}
	if [[ -n $commit ]]; then
		series_from_branch "$commit"
	else
		series_from_files "$mail"
	fi
	check_once "$@"
	"$PERFVET" report "$result" --patch "$patch" --format "$format" >"$scratch/answer"
	status=$?
	# git stops at the first patch that fails, and something unchecked fails them all.
	if [[ $status == 2 && $format == text ]]; then
		"$PERFVET" report "$result"
		return 2
	fi
	cat "$scratch/answer"
	return "$status"
}
