#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Changes that reach beyond the files they touch: headers and Kconfig entries.

load ../lib/common
load ../lib/draft

DSU=drivers/perf/arm_dsu_pmu.c
KCONFIG=drivers/perf/Kconfig

setup() {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
}

review() {
	perfvet_exits "$1" check --series "$SERIES" --only build --format json "${@:2}"
}

has_new() {
	json_holds ".findings | any(.status == \"new\" and $1)"
}

@test "a header of perf is tried on the drivers that the config leaves out, and on its assertions" {
	draft_append Documentation/admin-guide/perf/index.rst <<<'More.'
	draft_commit "docs"
	draft_append include/uapi/linux/perf_event.h <<<'#define dmc620_get_event_idx 1'
	draft_edit include/uapi/linux/perf_event.h 's/__reserved\[116\*8\]/__reserved[117*8]/'
	draft_commit "header"
	review 1
	has_new '.file == "drivers/perf/arm_dmc620_pmu.c" and .introduced_by == 2'
	has_new '.file == "kernel/events/core.c" and (.message | contains("data_head"))'
	json_holds '.checked | any(.what == "arch/x86/events/rapl.c")'
}

@test "a header of one architecture asks for no other" {
	draft_append arch/x86/include/asm/perf_event.h <<<'/* a comment */'
	draft_commit "x86"
	perfvet_exits 0 check --series "$SERIES" --only sparse --target x86_64 --format json
	json_holds '.not_applicable == []'
}

@test "#ifndef __ASSEMBLY__ does not excuse the blocks within it" {
	draft_append kernel/events/internal.h <<-'END'
		#ifndef __ASSEMBLY__
		#ifdef NEVER_DEFINED
		unseen
		#endif
		#else
		.excused
		#endif
	END
	draft_commit "blocks"
	perfvet_exits 2 check --series "$SERIES" --only sparse --format json
	json_holds '.unchecked | length == 1 and (.[0].what | contains("NEVER_DEFINED"))'
}

@test "a warning is new although only a later patch lets the target build its file" {
	draft_append $DSU <<<'static int unused_so_far;'
	draft_commit "edit"
	draft_edit $KCONFIG 's/(config ARM_DSU_PMU\n[^\n]*\n\tdepends on ARM64)/$1 || COMPILE_TEST/'
	draft_commit "compile test"
	review 1
	has_new '(.message | contains("unused_so_far")) and .introduced_by == 1'
}

@test "a changed Kconfig entry is built for 32 bits, and its select must be allowed" {
	draft_edit $KCONFIG 's/(config ARM_DMC620_PMU\n[^\n]*\n)/$1\tselect DEMO_PARTS\n/;
		s/\nendmenu\s*$/\nconfig DEMO_PARTS\n\tbool\n\tdepends on ARM64\n\nendmenu\n/'
	draft_commit "select"
	review 1
	has_new '.rule == "build-warning" and .key == "CONFIG_DEMO_PARTS"'
	json_holds '.checked | any(.what == "drivers/perf/arm_dmc620_pmu.c" and .target == "i386:allmodconfig")'
}

@test "a function that moves to a file of another config keeps its warning" {
	local roamer='static __maybe_unused void *roamer(void) { return 0; }'

	draft_append kernel/events/callchain.c <<<"$roamer"
	draft_commit "add"
	draft_edit kernel/events/callchain.c 's/.*roamer.*\n//'
	draft_append drivers/perf/arm_dmc620_pmu.c <<<"$roamer"
	draft_commit "move"
	perfvet_exits 1 check --series "$SERIES" --only sparse --format json
	json_holds '[.findings[] | select(.symbol == "roamer") | [.file, .status, .introduced_by]] ==
		[["drivers/perf/arm_dmc620_pmu.c", "new", 1]]'
}

@test "a public header that breaks a file which the series leaves alone is a build-error" {
	draft_edit include/linux/perf_event.h 's/\bcontexts_maxed\b/renamed/g'
	draft_commit "rename a member"
	review 1
	json_holds '.findings | any(.rule == "build-error" and .file == "kernel/events/callchain.c")'
}

@test "a block for arm64 adds that target, or is unchecked where targets were named" {
	draft_edit drivers/perf/arm_cspmu/arm_cspmu.c 's/(#if [^\n]*CONFIG_ARM64[^\n]*\n)/$1static int x = nothing;\n/'
	draft_commit "arm64 only"
	review 1
	has_new '.rule == "build-error" and .target == "arm64:allmodconfig"'
	review 2 --target x86_64
	json_holds '.unchecked | length == 1 and (.[0].why | contains("--target arm64"))'
}
