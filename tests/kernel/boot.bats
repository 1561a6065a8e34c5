#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The bundled series, built and booted: x86_64, and arm64 with lockdep and KASAN. That kernel also
# runs the drivers on mock devices.
# shellcheck disable=SC2016 # the dollars are jq's

load ../lib/common
load ../lib/sandbox
load ../lib/boot
load ../lib/draft
load ../lib/mock

MOCK=(--kernel 6.12 --series "$ROOT/kernel-patches/6.12")

@test "x86_64 passes every scenario that it can run, uncore and suspend included" {
	boot_bundled x86_64
	all_pass_but multiplex hotplug-hardware hotplug-cgroup{,-close,-time,-uncore} hotplug-kexec \
		mute-bpf-lsm
	contains "$(consoles)" "counts are synthetic"
	consoles | grep -E 'perf: .*<not counted> +msec cpu-clock'
}

@test "arm64 with lockdep and KASAN passes them, with 200 racing hotplug cycles" {
	local foreign

	boot_bundled arm64:debug
	mapfile -t foreign < <(scenarios_matching uncore)
	all_pass_but "${foreign[@]}" hotplug-suspend mute-bpf-lsm
	survived_the_long_race
	consoles | grep -E 'perf: .*<not counted> +cycles'
}

@test "a driver of the usual kind passes on a mock device, with no description" {
	demo_is_clean
}

@test "each scenario shows a fault that is planted in that driver" {
	faults_are_shown '^[*!]'
}

@test "a real driver's fault is shown, and one that a patch brings to another is blamed on it" {
	local tree

	tree=$(kernel_tree 6.12)
	perfvet_exits 1 mock "${MOCK[@]}" --scenario groups --format json \
		"$tree/drivers/perf/marvell_cn10k_tad_pmu.c"
	json_holds '[.findings[] | [.rule, .symbol]] == [["mock-group", "tad_pmu_event_init"]]'
	draft_begin "$tree" "$BATS_TEST_TMPDIR"
	draft_edit drivers/perf/arm_smmuv3_pmu.c 's/\tperf_pmu_migrate_context\(.*\n//'
	draft_commit 'Leave the events where they are'
	perfvet_exits 1 mock "${MOCK[@]}" --series "$SERIES" --scenario hotplug --format json \
		--out "$BATS_TEST_TMPDIR/out" drivers/perf/arm_smmuv3_pmu.c
	grep -q '| perfvet mock --kernel' "$BATS_TEST_TMPDIR"/out/mail/*
	json_holds '[.findings[] | [.rule, .status, .introduced_by]] ==
		[["mock-hotplug", "new", (.patches | length)]]'
}

@test "an ordinary user can boot a kernel that check has built" {
	local home as_user=()

	boot_bundled x86_64
	home=$(mktemp -d)
	mkdir -p "$home/checks" "$home/cache"
	cp -r "$PERFVET" "$OUT"/x86_64/{image,config} "$home"
	cp -r "$ROOT/checks/guest" "$home/checks"
	chmod -R a+rwX "$home"
	((EUID)) || as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	run --separate-stderr "${as_user[@]}" env PERFVET_DATA="$home" PERFVET_CACHE="$home/cache" \
		"$home/perfvet" boot "$home/image" --scenario count,probe --format json
	rm -rf "$home"
	json_holds '.verdict == "pass" and [.checked[].what] == ["count", "probe"]'
}

@test "the guest boots under Landlock too" {
	boot_bundled x86_64
	build_machine
	on_machine docker
	perfvet_exits 0 boot "$OUT/x86_64/image" --sandbox --no-cache --scenario count
}

@test "a file that QEMU cannot boot is no pass" {
	boot_bundled x86_64
	head -c 100000 "$OUT/x86_64/image" >"$OUT/x86_64/cut"
	run --separate-stderr "$PERFVET" boot "$OUT/x86_64/cut" --timeout 5 --format json
	json_holds '.verdict != "pass" and .checked == []'
}
