#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The main job on the newest kernel that Debian has, and the tools that setup provides for it.

load ../lib/common
load ../lib/draft
load ../lib/sandbox

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	draft_begin "$(kernel_tree latest)" "$PWD"
}

# As in Docker, since Landlock denies a build's tools more than namespaces do.
@test "a harmless patch passes every stage on the latest kernel, the boot too" {
	build_machine
	draft_append kernel/events/core.c <<<'/* a comment */'
	draft_commit "perf: Add a comment"
	cat "$SERIES"/*.patch >my.mbox
	MAKEFLAGS='' "$BATS_FILE_TMPDIR/machine" docker make -s -C "$ROOT" check KERNEL=latest \
		SERIES="$PWD/my.mbox" OUT="$PWD/out"
	output=$(<out/result.json)
	json_holds '.unchecked == []'
	json_holds '[.checked[].stage] | unique == ["boot", "build", "layout", "pmu", "sparse"]'
}

@test "setup builds a sparse that the latest kernel takes, and that outlasts the cache" {
	draft_append kernel/events/callchain.c <<<'int undeclared_global;'
	draft_commit "perf: Add a global"
	fake_tool sparse "case \$* in *planted.c) exec $(command -v sparse) \"\$@\";; esac; echo error"
	export XDG_DATA_HOME=$PWD/data
	perfvet_exits 2 doctor --kernel latest
	CC=gcc perfvet_exits 0 setup --kernel latest
	private_cache
	perfvet_exits 1 check --kernel latest --series "$SERIES" --only sparse --format json
	json_holds '.unchecked == [] and any(.findings[]; .rule == "sparse" and .introduced_by == 1)'
}

@test "LLVM=1 and CC=clang find a clang that is new enough for the latest kernel" {
	printf '#ifdef __clang__\n#warning seen by clang\n#endif\n' |
		draft_append kernel/events/callchain.c
	draft_commit "perf: Tell clang apart"
	for setting in LLVM=1 CC=clang; do
		run -1 --separate-stderr env "$setting" "$PERFVET" check --kernel latest \
			--series "$SERIES" --only layout,sparse,build --format json
		json_holds '.unchecked == [] and any(.findings[]; .message | contains("seen by clang"))'
	done
}
