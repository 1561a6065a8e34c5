#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# "perfvet probe" on the kernel that runs the tests, which may not let it in.
# tests/unit/test_pmu_probe.c has the faults, and tests/full/boot.bats a real one.

load ../lib/common

@test "each PMU in sysfs is tried or listed as unchecked, and the exit code agrees" {
	local pmu

	run --separate-stderr "$PERFVET" probe --format json
	json_holds ".verdict == [\"pass\", \"fail\", \"incomplete\"][$status]"
	json_holds '.checked + .unchecked != []'
	for pmu in /sys/bus/event_source/devices/*/type; do
		[[ -e $pmu ]] || continue
		pmu=$(basename "$(dirname "$pmu")")
		json_holds "any(.checked[], .unchecked[]; .what | split(\":\")[0] == \"$pmu\")"
		json_holds '[.probe[] | select(.pmu == "unregistered") | .trial] ==
			["plain", "sampling", "exclude", "task", "config"]'
	done
}
