#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The cache against Debian's real tree and a real kbuild.

load ../lib/common
load ../lib/draft

setup() {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
}

@test "an edited contract is judged anew, and its earlier form as before" {
	local check=(check --series "$SERIES" --only layout --contracts size.layout --format json)

	draft_edit include/linux/perf_event.h 's/(\nstruct perf_event \{\n)/$1\tchar pad[65536];\n/'
	draft_commit "grow"
	printf 'struct perf_event {\n\tmax-size 99999\n}\n' >size.layout
	perfvet_exits 0 "${check[@]}"
	sed -i s/99999/60000/ size.layout
	perfvet_exits 1 "${check[@]}"
	json_holds 'any(.findings[]; .rule == "layout-size" and .introduced_by == 1)'
	sed -i s/60000/99999/ size.layout
	perfvet_exits 0 "${check[@]}"
}

@test "kbuild and sparse work in the sandbox" {
	printf 'static void * __maybe_unused null(void)\n{\n\treturn 0;\n}\n' |
		draft_append kernel/events/callchain.c
	draft_commit "plain zero"
	perfvet_exits 1 check --series "$SERIES" --only sparse,build --sandbox --no-cache --format json
	json_holds '.unchecked == [] and
		[.findings[] | select(.status == "new") | [.rule, .symbol]] == [["sparse", "null"]]'
}
