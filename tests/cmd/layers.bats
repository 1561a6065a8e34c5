#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The lint that holds checks/ to its layers.

load ../lib/common

# The file $1, with the line $2, must be refused with the words $3.
refused() {
	local checks

	checks=$(mktemp -d "$BATS_TEST_TMPDIR/checks.XXXXXX")
	install -D /dev/stdin "$checks/stages/pmu/fine.c" <<<$'#include "base/str.h"\nstruct once {'
	run -0 "$ROOT/ci/lint-layers" "$checks"
	install -D /dev/stdin "$checks/$1" <<<"$2"
	run -1 "$ROOT/ci/lint-layers" "$checks"
	contains "$output" "$3"
}

@test "an include that runs up, across stages or out of the layers is refused" {
	refused kbuild/a.c '#include "configs/plan.h"' 'must run down'
	refused stages/boot/a.c '#include "stages/pmu/pmu.h"' 'look into a stage'
	refused pipeline/a.c '#include "stages/pmu/pmu.h"' 'look into a stage'
	refused misc/a.c '#include "base/str.h"' 'not a layer'
}

@test "so is a tag with two meanings" {
	refused base/a.h 'enum once { ONE };' 'more than once'
}
