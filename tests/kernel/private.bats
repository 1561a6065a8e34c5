#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What a real compiler and make say reaches the reports without the paths of this machine.

load ../lib/common
load ../lib/draft

@test "a compiler's and make's errors name kernel files, and neither the cache nor the series" {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR/marker"
	cd "$BATS_TEST_TMPDIR"
	draft_append kernel/events/internal.h <<<'#include "absent.h"'
	draft_commit 'break a header'
	draft_append kernel/events/Makefile <<<'$(error in $(abspath $(srctree))/kernel, for $(CURDIR))'
	draft_commit 'break a Makefile'
	perfvet_exits 1 check --kernel 6.12 --series "$SERIES" --only build --out out
	grep -q 'absent.h' out/mail/0001.eml
	grep -q 'in kernel, for <cache>' out/result.json
	run ! grep -r -e marker -e /store- -e "$BATS_TEST_TMPDIR" out
}
