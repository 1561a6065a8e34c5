#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The bundled series for mainline, on the newest kernel that Debian has. When that has moved on
# so far that the patches no longer apply, these fail with "the base drifted": rebase the series.
# shellcheck disable=SC2016 # the dollars are Perl's and jq's

load ../lib/common
load ../lib/boot
load ../lib/checkpatch
load ../lib/draft

CORE=kernel/events/core.c

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "every patch of every other series is clean under checkpatch --strict" {
	checkpatch_accepts "$(kernel_tree latest)" "$ROOT/kernel-patches/mainline"
	checkpatch_accepts "$(kernel_tree latest)" "$ROOT/kernel-patches/mainline-fixes"
	checkpatch_accepts "$(kernel_tree 6.12)" "$ROOT/kernel-patches/6.12-pmu-fixes"
}

@test "make check KERNEL=latest reviews the series, and passes with nothing unchecked" {
	MAKEFLAGS='' make -s -C "$ROOT" check KERNEL=latest OUT="$PWD/out"
	output=$(<out/result.json)
	json_holds '.unchecked == [] and (.patches | length) == $count' \
		--argjson count "$(wc -l <"$ROOT/kernel-patches/mainline/series")"
	json_holds '[.checked[].stage] | unique == ["boot", "build", "layout", "pmu", "sparse", "style"]'
	json_holds '[.contracts[] | select(.promised)] | length > 1 and all(.status == "holds")'
	all_pass_but multiplex hotplug-hardware hotplug-cgroup{,-close,-time,-uncore} hotplug-kexec \
		mute-bpf-lsm
}

@test "arm64 passes every scenario that it can run" {
	local foreign

	boot_series latest "$ROOT/kernel-patches/mainline" arm64
	mapfile -t foreign < <(scenarios_matching uncore)
	all_pass_but "${foreign[@]}" hotplug-suspend hotplug-cgroup{,-close,-time} hotplug-kexec \
		mute-bpf-lsm
}

@test "x86_64 with lockdep, KASAN and an LSM passes, with 200 racing hotplug cycles" {
	boot_series latest "$(with_bpf_lsm mainline)" x86_64:debug
	all_pass_but multiplex hotplug-hardware
	survived_the_long_race
}

# The faults touch separate scenarios, so one kernel serves for all.
@test "each safeguard's scenario fails without it" {
	local folder

	folder=$(with_bpf_lsm mainline)
	draft_begin "$(kernel_tree latest)" "$PWD"
	draft_stack_on "$folder"
	draft_git apply --reverse "$folder"/*Refuse-a-group-leader*.patch
	draft_git apply --reverse "$folder"/*Cancel-the-multiplexing*.patch
	draft_git apply --reverse "$folder"/*Keep-polling*.patch
	draft_edit $CORE 's/\tperf_install_in_context.*\n\n\t\/\* Not by a store/\tif (enable && event->group_leader->nr_siblings)\n\t\tevent->state = PERF_EVENT_STATE_INACTIVE;\n$&/'
	draft_edit $CORE 's/reprogram = !ctx->is_active \|\|/reprogram =/'
	draft_edit $CORE 's/count -= event->muted_count;//'
	draft_edit $CORE 's/\tperf_requeue_kept_events\(&cpuctx->ctx\);/\tif (0)\n\t$&/'
	draft_edit $CORE 's/if \(hrtimer_cancel\(&cpc->hrtimer\)\)/if (0)/'
	draft_edit kernel/bpf/arraymap.c 's/if \(event->attr.sample_muted\)/if (0)/'
	draft_edit kernel/trace/bpf_trace.c 's/READ_ONCE\(event->state\) <= PERF_EVENT_STATE_REVOKED/0/'
	draft_edit arch/x86/events/intel/uncore_model.c 's/!in_nmi\(\) && !this_cpu_read\(model_busy\)/1/'
	draft_commit "perf: Drop the safeguards"
	PERFVET_BOOT_TIMEOUT=${PERFVET_BOOT_TIMEOUT:-90} perfvet_exits 1 check --kernel latest \
		--series "$folder" --series "$SERIES" --target x86_64:debug --only boot --format json

	failed_with hotplug-leader "gave success, not ENODEV"
	failed_with uncore-migrate-time "never waited for a counter"
	failed_with uncore-migrate-poll "polling ended"
	failed_with hotplug-cgroup-uncore "the event that has moved"
	failed_with mute-read "are charged with"
	failed_with hotplug-watchdog "has taken the counter"
	failed_with mute-bpf-lsm "gave success, not EPERM"
	failed_with mute-bpf-errors "a revoked event"
	failed_with uncore-reentry hung
	json_holds '[.boot[] | select(.status == "fail").scenario] | contains(["hotplug-timer", "hotplug-close"])'
	json_holds 'any(.findings[]; .message | test("use-after-free.*hotplug-close"))'
}
