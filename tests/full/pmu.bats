#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Recall, on faults planted in every driver of 6.12, and the build of the series of fixes.

load ../lib/common

@test "each kind of fault is caught in some driver, and over four in five of all that are planted" {
	local tree scratch

	tree=$(kernel_tree 6.12)
	scratch=$(mktemp -d "$(dirname "$tree")/../mutants.XXXXXX")
	cp -al "$tree" "$scratch/linux"
	run "$ROOT/tests/lib/pmu_mutants.py" "$PERFVET" "$scratch/linux"
	rm -rf "$scratch"
	((status == 0))
	awk '!$2 { never = 1 } { caught += $2; planted += $3 }
		END { exit never || planted < 500 || caught < 0.8 * planted }' <<<"$output"
}

@test "each patch of the series of fixes compiles" {
	perfvet_exits 0 check --kernel 6.12 --series "$ROOT/kernel-patches/6.12-pmu-fixes" \
		--target x86_64 --target arm64 --only build --format json
	json_holds '.unchecked == [] and any(.checked[]; .what | test("thunderx2_pmu"))'
}
