#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# A tool that is missing or silent never passes, whatever the cache holds. Toolchains pass through.

load ../lib/common
load ../lib/draft

setup() {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
	draft_append kernel/events/callchain.c <<<'/* a comment */'
	draft_commit "comment"
}

review() {
	perfvet_exits "$1" check --series "$SERIES" --only "$2" --format json "${@:3}"
}

# Stage $1 passes with the tool $2, and names it when it is silent or gone.
needs_tool() {
	local path=$PATH named=".unchecked | any(.stage == \"$1\" and (.why | contains(\"$2\")))"

	review 0 "$1"
	fake_tool "$2" 'exit 0'
	review 2 "$1"
	json_holds "$named"
	PATH=$path
	hide_tool "$2"
	review 2 "$1"
	json_holds "$named"
}

@test "a missing or silent pahole gives exit 2" {
	needs_tool layout pahole
}

@test "a missing or silent spatch gives exit 2" {
	needs_tool pmu spatch
}

@test "a missing or silent sparse gives exit 2" {
	needs_tool sparse sparse
}

@test "a sparse that crashes on a real file is unchecked" {
	fake_tool sparse "case \$* in *planted.c) exec $(command -v sparse) \$*;; esac; kill -SEGV \$\$"
	review 2 sparse
	json_holds '.unchecked | any(.what == "kernel/events/core.c")'
}

@test "a missing cross compiler names its package" {
	hide_tool s390x-linux-gnu-gcc
	review 2 layout --target s390
	json_holds '.unchecked[0].why | contains("gcc-s390x-linux-gnu")'
}

@test "CHECK names the checker, with its flags" {
	draft_append kernel/events/callchain.c <<<'int undeclared_global;'
	draft_commit "global"
	review 1 sparse
	CHECK="sparse -Wno-decl" review 0 sparse
}

@test "a kbuild that refuses the installed sparse says how to go on" {
	# What a newer Makefile does. The answer is cached by CHECK, so that is one of its own.
	fake_tool make "exec $(command -v make) --eval='override KBUILD_CHECKSRC = 0' \"\$@\""
	CHECK="sparse -DREFUSED" review 2 sparse
	json_holds '.unchecked[0].why | contains("too old") and contains("CHECK=")'
}

@test "under make -j, kbuild joins the jobserver and every token comes back" {
	local make

	make=$(command -v make)
	fake_tool make "case \$MAKEFLAGS in '-j3 --jobserver-auth='* | *' -- '*) exec $make \"\$@\";; esac; exit 1"
	draft_append kernel/events/callchain.c <<<"/* $BATS_TEST_TMPDIR */"
	draft_append kernel/events/Makefile <<<"# $BATS_TEST_TMPDIR"
	draft_append init/Kconfig <<<"# $BATS_TEST_TMPDIR"
	draft_commit "never seen before"
	run -0 "$make" -j3 -C "$ROOT" check SERIES="$SERIES" ONLY=pmu,sparse OUT=
	lacks "$output" jobserver
}
