#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The scenarios can fail: without the series, without the heart of each of its
# patches, and on a kernel that warns, oopses or hangs.
# shellcheck disable=SC2016 # the dollars are Perl's and jq's

load ../lib/common
load ../lib/boot
load ../lib/draft

CORE=kernel/events/core.c

setup() {
	OUT=$BATS_TEST_TMPDIR/out BUNDLED=$ROOT/kernel-patches/6.12
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
}

# Reverts the patch of the bundled series whose file name has $1 in it.
draft_revert() {
	draft_git apply --reverse "$BUNDLED"/*"$1"*.patch
}

@test "x86_64 with lockdep and KASAN passes, with 200 racing hotplug cycles" {
	boot_series 6.12 "$(with_bpf_lsm 6.12)" x86_64:debug
	all_pass_but multiplex hotplug-hardware
	survived_the_long_race
}

@test "a stock kernel passes every stock scenario, and none of the others" {
	local stock

	perfvet_exits 0 check --kernel 6.12 --series none --only boot --boot --out "$OUT"
	perfvet_exits 1 boot "$OUT/x86_64/image" --all --format json
	mapfile -t stock < <(scenarios_matching ' stock' | grep -vx multiplex)
	# That is a bug of the stock kernel's, which Debian may come to fix.
	output=$(jq 'del(.boot[] | select(.scenario == "hotplug-leader"))' <<<"$output")
	status_is_that_of pass "${stock[@]}"
	json_holds '.unchecked == [] and all(.findings[]; .rule == "boot-failed")'
}

# A stock kernel refuses the new attribute bits, which proves little. Here the ABI
# stays. The faults touch separate features, so one kernel serves for all.
@test "each feature's scenarios fail when its patch does nothing, and the probe finds a wrong errno" {
	draft_stack_on "$BUNDLED"
	draft_revert Keep-a-sibling
	draft_revert Keep-disabled-events-disabled
	draft_revert Keep-polling
	draft_edit $CORE 's/KMEM_CACHE\(perf_event, .*/kmem_cache_create("perf_event", sizeof(struct perf_event), 8, SLAB_PANIC, NULL);/'
	draft_edit $CORE 's/atomic_read\(&event->sample_disable\) > 0/false/'
	draft_edit $CORE 's/(return !pmu->filter_match)/$1 || true/'
	draft_edit $CORE 's/if \(!is_kept_offline\(event\)\)(\s+__perf_remove_from_context)/if (true)$1/'
	draft_commit "perf: Keep the ABI and drop the behaviour"
	perfvet_exits 1 check --kernel 6.12 --series "$BUNDLED" --series "$SERIES" \
		--series "$ROOT/tests/data/boot/test-pmu-wrong-errno.patch" --only boot --format json

	failed_with align-redzone "events do not start on a line"
	failed_with mute-ioctl "while muted"
	failed_with mute-nesting "not muted"
	failed_with mute-signals PERF_EVENT_IOC_REFRESH
	failed_with mute-inherit "muting does not reach a child"
	failed_with mute-throttle "samples while muted"
	failed_with mute-bpf-window "a sample before the window"
	failed_with filter-flexible "the good event starves"
	failed_with filter-group "scenario filter-group failed"
	failed_with uncore-migrate-disabled "should stand still"
	failed_with uncore-migrate-time "never waited for a counter"
	failed_with uncore-migrate-poll "polling ended"
	failed_with hotplug-resume "does not count"
	failed_with hotplug-ioctl "does not count"
	failed_with hotplug-close "does not count"
	failed_with hotplug-rotation "never counts"
	failed_with hotplug-throttle "no PERF_RECORD_THROTTLE"
	failed_with hotplug-sysctl "on CPU 1 gave ENODEV"
	failed_with hotplug-client "does not resume"
	failed_with hotplug-suspend "does not count"
	failed_with hotplug-rollback "does not count"
	failed_with hotplug-race "scenario hotplug-race"
	failed_with hotplug-perf-stat "<not counted> while CPU 1 is online"
	json_holds '[.findings[] | select(.rule == "probe-errno") | [.symbol, .key]] ==
		[["test_pmu", "sampling"]]'
	# The struct's size is a multiple of the line, which is luck enough without red zones.
	json_holds '[.boot[] | select(.status == "pass") | .scenario] |
		contains(["align", "count", "hotplug-detach", "uncore-wrap"])'
}

@test "a manifest's fix is credited to the patch that makes it, and must be made and run" {
	draft_append $CORE <<<'/* a comment */'
	draft_commit "perf: Add a comment"
	echo 'fixes hotplug-leader' >"$SERIES/manifest"
	perfvet_exits 1 check --kernel 6.12 --series "$SERIES" --only boot --format json
	json_holds '[.findings[] | [.symbol, .status]] == [["hotplug-leader", "new"]]'

	draft_git apply "$BUNDLED"/*Refuse-a-group-leader*.patch
	draft_commit "perf: Refuse a detached leader"
	draft_append $CORE <<<'/* another */'
	draft_commit "perf: Add another"
	draft_edit $CORE 's/\/\* another \*\/\n//'
	draft_commit "perf: Go back to the kernel of two patches before"
	perfvet_exits 0 check --kernel 6.12 --series "$SERIES" --only boot --format json
	json_holds '[.findings[] | [.symbol, .status, .fixed_by]] == [["hotplug-leader", "fixed", 2]]'

	echo 'fixes multiplex' >"$SERIES/manifest"
	perfvet_exits 2 check --kernel 6.12 --series "$SERIES" --only boot --format json
	json_holds '[.unchecked[] | [.what, .cause]] == [["multiplex", "no-config"]]'
}

@test "a series that warns, oopses and hangs is blamed for each, and the rest still run" {
	draft_edit $CORE 's/(static void _perf_event_reset\(.*\n\{\n)/$1\tWARN_ON_ONCE(event->attr.config == PERF_COUNT_SW_PAGE_FAULTS);\n/'
	draft_edit $CORE 's/(\tcase PERF_EVENT_IOC_SET_BPF:\s*\{\n(?:.*;\n)*)/$1\n\t\tWRITE_ONCE(event->parent->cpu, 0);/'
	draft_edit $CORE 's/(\terr = security_perf_event_open\()/\twhile (attr.type == PERF_TYPE_BREAKPOINT && attr.bp_addr)\n\t\tschedule_timeout_uninterruptible(HZ);\n$1/'
	draft_commit "perf: Break three things"
	PERFVET_BOOT_TIMEOUT=${PERFVET_BOOT_TIMEOUT:-30} \
		perfvet_exits 1 check --kernel 6.12 --series "$SERIES" --only boot --format json
	status_is_that_of fail count breakpoint bpf-overflow
	json_holds '.unchecked == [] and all(.findings[]; .status == "new")'
	json_holds 'any(.findings[]; .key == "WARNING" and .file == $file and
		(.detail | contains("Call Trace")))' --arg file $CORE
	json_holds 'any(.findings[]; .rule == "boot-splat" and (.key | contains("NULL pointer")))'
	failed_with breakpoint hung
	failed_with bpf-overflow died
}
