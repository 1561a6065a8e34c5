#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Somebody else's series, linked and booted.

load ../lib/common
load ../lib/draft

CHAIN=kernel/events/callchain.c

setup() {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
}

@test "a change to perf code that the guest runs is linked and booted unasked" {
	draft_append $CHAIN <<<'/* a comment */'
	draft_commit "harmless"
	perfvet_exits 0 check --series "$SERIES" --format json --out out
	json_holds '.checked | any(.stage == "boot") and any(.what == "vmlinux")'
	[[ -s out/x86_64/image ]]
}

@test "a WARN at run time is new once the base has booted without it" {
	draft_append $CHAIN <<-'END'
		static int __init complain(void)
		{
		return WARN_ON(sysctl_perf_event_max_stack);
		}
		late_initcall(complain);
	END
	draft_commit "warn"
	perfvet_exits 1 check --series "$SERIES" --only boot --format json
	json_holds '.findings | length > 0 and all(.rule == "boot-splat" and .status == "new")'
}

@test "a link error is blamed by bisection, and layouts then come from probes" {
	draft_append $CHAIN <<<'/* a comment */'
	draft_commit "harmless"
	printf 'void nowhere(void);\nvoid (*dangling)(void) = nowhere;\n' | draft_append $CHAIN
	draft_commit "dangling"
	draft_append $CHAIN <<<'/* another */'
	draft_commit "harmless too"
	# The bisection then meets the very tree that has just failed.
	draft_edit $CHAIN 's/.*another.*\n\z//'
	draft_commit "undo"
	perfvet_exits 1 check --series "$SERIES" --only layout,build --link --format json
	json_holds '.findings | any(.rule == "build-error" and .introduced_by == 2 and
		(.message | contains("nowhere")))'
	json_holds '[.contracts[] | select(.status == "holds") | .source] | unique == ["probe"]'
}

@test "a header that breaks a driver some patches before its own is blamed, not that one" {
	driver=drivers/perf/arm_dmc620_pmu.c
	draft_append Documentation/admin-guide/perf/index.rst <<<'One.'
	draft_commit "docs"
	draft_append include/linux/platform_device.h <<<'#define dmc620_get_event_idx 1'
	draft_commit "header"
	draft_append Documentation/admin-guide/perf/index.rst <<<'Two.'
	draft_commit "more docs"
	draft_edit $driver 's/dmc620_get_event_idx/dmc620_idx/g'
	draft_commit "driver"
	perfvet_exits 1 check --series "$SERIES" --only build --format json
	json_holds "[.findings[] | select(.rule == \"build-error\") | [.introduced_by, .fixed_by]] |
		unique == [[2, 4]]"
}

@test "one more entry in an Arm event map is a note" {
	draft_edit drivers/perf/arm_pmuv3.c \
		's/\tPERF_MAP_ALL_UNSUPPORTED,\n/$&\t[PERF_COUNT_HW_REF_CPU_CYCLES] = 1,\n/'
	draft_commit "map"
	perfvet_exits 0 check --series "$SERIES" --only build --target arm64 --format json
	json_holds '[.findings[] | select(.status == "new") | .severity] == ["note"]'
}

@test "sparse reads a RISC-V driver" {
	draft_append drivers/perf/riscv_pmu_sbi.c <<<'static __maybe_unused void *null = 0;'
	draft_commit "plain zero"
	perfvet_exits 1 check --series "$SERIES" --only sparse --target riscv --format json
	json_holds '.unchecked == [] and [.findings[] | select(.status == "new") | .symbol] == ["null"]'
}

@test "Linux 6.1 is checked as well" {
	draft_begin "$(kernel_tree 6.1)" "$BATS_TEST_TMPDIR/old"
	printf 'static __maybe_unused void *older(void)\n{\n\treturn 0;\n}\n' | draft_append $CHAIN
	draft_commit "6.1"
	perfvet_exits 1 check --kernel 6.1 --series "$SERIES" --only layout,sparse,build --format json
	json_holds '.unchecked == [] and
		[.findings[] | select(.status != "existing") | [.rule, .symbol, .introduced_by]] == [["sparse", "older", 1]]'
}
