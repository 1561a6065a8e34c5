#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only

load ../lib/common
load ../lib/install

@test "the package runs the main job from any folder, for an ordinary user, without the clone" {
	cd "$BATS_TEST_TMPDIR"
	make_here deb
	dpkg-deb --extract build/perfvet_*.deb root
	# The usual cache, so that the kernel is not built once more.
	STRANGER_CACHE=${PERFVET_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perfvet}
	export STRANGER_CACHE
	run -0 --separate-stderr as_stranger root/usr check --format json
	json_holds '[.checked[].stage] | unique == ["boot", "build", "layout", "pmu", "sparse"]'
}
