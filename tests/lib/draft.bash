# SPDX-License-Identifier: GPL-2.0-only
# Writes patches against Debian's real tree, by pattern and never by line number.
# Only the files that a test edits are copied. The patches land in $SERIES.

draft_git() {
	git -C "$DRAFT" -c user.name=tester -c user.email=tester@example.org "$@"
}

# usage: draft_begin TREE FOLDER
draft_begin() {
	DRAFT_BASE=$1 DRAFT=$2/draft SERIES=$2/series DRAFT_COUNT=0
	mkdir -p "$DRAFT" "$SERIES"
	draft_git init -q
	draft_git commit -q --allow-empty -m base
}

# Copies files of the base in, unless they have been there.
draft_take() {
	local file

	for file; do
		[[ -e $DRAFT_BASE/$file && ! -e $DRAFT/$file ]] || continue
		install -D -m "$(stat -c %a "$DRAFT_BASE/$file")" "$DRAFT_BASE/$file" "$DRAFT/$file"
		draft_git add "$file"
		draft_git commit -q -m "take $file" -- "$file"
	done
}

# Makes the draft start after the patches of the series folder $1.
draft_stack_on() {
	local patch files

	while read -r patch; do
		mapfile -t files < <(draft_git apply --numstat "$1/$patch" | cut -f3)
		draft_take "${files[@]}"
		draft_git apply --index "$1/$patch"
		draft_git commit -q -m "$patch"
	done < <(grep '^[^#]' "$1/series")
}

# Runs the Perl statement $2 on the whole of file $1, and fails if nothing changes.
draft_edit() {
	local before

	draft_take "$1"
	before=$(cksum <"$DRAFT/$1")
	perl -0pi -e "$2" "$DRAFT/$1"
	if [[ $(cksum <"$DRAFT/$1") == "$before" ]]; then
		echo "'$2' no longer fits $1" >&2
		return 1
	fi
}

# Appends standard input to file $1, which may be new.
draft_append() {
	draft_take "$1"
	mkdir -p "$(dirname "$DRAFT/$1")"
	cat >>"$DRAFT/$1"
}

# Adds a newcomer's uncore driver, which has three typical mistakes.
draft_new_driver() {
	draft_append drivers/perf/acme_l3_pmu.c <"${BASH_SOURCE[0]%/*}/../data/report/acme_l3_pmu.c"
	# shellcheck disable=SC2016 # make's variable
	echo 'obj-$(CONFIG_ACME_L3_PMU) += acme_l3_pmu.o' | draft_append drivers/perf/Makefile
	draft_edit drivers/perf/Kconfig \
		's/^endmenu/config ACME_L3_PMU\n\ttristate "Acme L3 cache PMU"\n\tdepends on HAS_IOMEM\n\n$&/m'
}

draft_new_binding() {
	draft_append Documentation/devicetree/bindings/perf/acme,l3-pmu.yaml \
		<"${BASH_SOURCE[0]%/*}/../data/report/acme,l3-pmu.yaml"
}

# Ends a patch, with the subject $1.
draft_commit() {
	draft_git add -A
	draft_git commit -q -m "$1"
	draft_git format-patch -q -M -1 --start-number $((++DRAFT_COUNT)) -o "$SERIES"
}
