# SPDX-License-Identifier: GPL-2.0-only
# Made-up list traffic for the toy kernel: load ../lib/mailbox, after ../lib/toy
# shellcheck disable=SC2154 # bats' run sets output and stderr

# Makes "base", a kernel with one PMU driver, and "repo", where the branches "good" and "bad" are
# the same three patches, but for an errno-owned in the second of "bad". "other" is one more patch.
mailbox_setup_file() {
	local branch errno

	export BASE=$BATS_FILE_TMPDIR/base REPO=$BATS_FILE_TMPDIR/repo PERFVET_CACHE=$BATS_FILE_TMPDIR/cache
	toy_tree "$BASE"
	mkdir -p "$BASE/drivers/perf"
	seq -f 'F: file %g' 20 >"$BASE/MAINTAINERS"
	echo 'struct pmu { int (*event_init)(struct perf_event *event); };' >"$BASE/include/linux/perf_event.h"
	cat >"$BASE/drivers/perf/toy.c" <<-'END'
		#include <linux/perf_event.h>

		/* sizes */

		static int toy_init(struct perf_event *event)
		{
		 if (event->attr.type != event->pmu->type)
		  return -ENOENT;
		 /* tests */
		 return 0;
		}

		static struct pmu toy_pmu = {
		 .task_ctx_nr = perf_sw_context,
		 .event_init = toy_init,
		};
	END
	cp -r "$BASE" "$REPO"
	cd "$REPO" || return
	git init -q -b master --template= && git add . && git commit -qm base
	for branch in good:EINVAL bad:ENOENT; do
		errno=${branch#*:}
		git checkout -q -t -b "${branch%:*}" master
		driver_commit 'toy: Size it' 's|^/\* sizes \*/|#define TOY_MAX 4|'
		driver_commit 'toy: Test it' "s|/\\* tests \\*/|if (event->attr.config > TOY_MAX)\\n  return -$errno;|"
		driver_commit 'toy: Tell why' 's|^#define TOY_MAX.*|& /* counters */|'
	done
	git checkout -q -b other master
	toy_commit 'docs: Apart' 's/line 5 /five /'
}

driver_commit() {
	sed -i "$2" drivers/perf/toy.c
	git commit -qam "$1"
}

# usage: [FROM=ADDRESS] letter SUBJECT ID PARENT DAY <BODY
letter() {
	printf 'From x Mon Sep 17 00:00:00 2001\nFrom: Sender <%s>\nSubject: %s\n' "${FROM:-author@example.org}" "$1"
	printf 'Message-ID: <%s@example.org>\nDate: %s May 2025 12:00:00 +0200\n' "$2" "$4"
	[[ -z $3 ]] || printf 'In-Reply-To: <%s@example.org>\n' "$3"
	echo "${HEADERS:-X-Test: 1}"
	echo
	cat
	echo
}

# usage: [TITLE=TEXT] post COMMIT TAGS ID PARENT DAY
post() {
	git -C "$REPO" format-patch -1 --stdout "$1" | sed '1,/^$/d' |
		letter "[$2] ${TITLE:-$(git -C "$REPO" log -1 --format=%s "$1")}" "${@:3}"
}

# usage: posting BRANCH TAGS ID PARENT DAY. Its mails are ID1, and ID2 and ID3 below that.
posting() {
	post "$1~2" "$2 1/3" "${3}1" "$4" "$5"
	post "$1~" "$2 2/3" "${3}2" "${3}1" "$5"
	post "$1" "$2 3/3" "${3}3" "${3}1" "$5"
}

# Each of these checks the file "mbox", with any further arguments.
finds_the_fault() {
	toy_check 1 --kernel "$BASE" --series mbox "$@"
	json_holds '[.findings[] | [.rule, .introduced_by]] == [["errno-owned", 2]] and (.patches | length) == 3'
}

passes_with() {
	toy_check 0 --kernel "$BASE" --series mbox
	json_holds "(.patches | length) == $1"
}

is_refused() {
	toy_check 2 --kernel "$BASE" --series mbox
	contains "$stderr" "$1"
}

sets_aside() {
	# shellcheck disable=SC2016 # jq's variables
	json_holds '.set_aside | any((.what | contains($what)) and (.why | contains($why)))' \
		--arg what "$1" --arg why "$2"
}
