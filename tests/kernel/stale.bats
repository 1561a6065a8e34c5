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

# A patch that adds an option with the default $1 and the help $2, and code that sparse minds if it is on.
review_option() {
	draft_begin "$(kernel_tree 6.12)" "$(mktemp -d "$PWD/draft.XXXXXX")"
	printf 'config DEMO\n\tdef_bool %s\n\thelp\n\t  %s.\n' "$1" "$2" | draft_append drivers/perf/Kconfig
	echo '_Static_assert(!IS_ENABLED(CONFIG_DEMO), "demo is on");' | draft_append kernel/events/callchain.c
	draft_commit option
	run --separate-stderr "$PERFVET" check --series "$SERIES" --only sparse --format json
}

# shellcheck disable=SC2154 # run sets stderr
@test "help text configures nothing, and a new option reaches the code without make prepare" {
	review_option n "First $RANDOM"
	lacks "$output" 'demo is on'
	review_option n "Second $RANDOM"
	lacks "$stderr" configuring
	review_option y "Third $RANDOM"
	contains "$output" 'demo is on'
	lacks "$stderr" preparing
}
