#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# perfvet against plain make. SEED= and BREAKAGES= choose other breakages, and more of each kind.

load ../lib/common

setup() {
	tree=$(kernel_tree 6.12)
	# Beside the cache's copy, as the work tree is made of hard links to it.
	WORK=$(mktemp -d "$(dirname "$tree")/../../../differential.XXXXXX")
}

@test "where a broken file, header, Makefile or Kconfig entry of perf makes make fail, perfvet does not pass" {
	cd "$BATS_TEST_TMPDIR"
	perfvet_exits 0 check --series none --only layout --link --out stock
	# What perfvet has just compiled saves make the first build.
	CCACHE_DIR=$(dirname "$tree")/../../ccache/confined CCACHE_READONLY=1 \
		python3 "$ROOT/tests/lib/differential.py" "$PERFVET" "$tree" stock/x86_64/config \
		"$(realpath "$WORK")" "${SEED:-1}" "${BREAKAGES:-4}" >&3
}

teardown() {
	rm -rf "${WORK:-}"
}
