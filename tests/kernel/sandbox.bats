#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The sandbox around Debian's real kbuild. tests/cmd/sandbox.bats tries each door.
# shellcheck disable=SC2016 # $(...) is for make

load ../lib/common
load ../lib/draft
load ../lib/sandbox

CODE=kernel/events/callchain.c

setup_file() {
	build_machine
}

setup() {
	TREE=$(kernel_tree 6.12)
	draft_begin "$TREE" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
	echo private_marker >marker
}

review() {
	perfvet_exits "$1" check --series "$SERIES" --only build --format json
}

@test "a C file that includes a private file does not find it" {
	draft_append $CODE <<<"#include \"$PWD/marker\""
	draft_commit include
	review 1
	contains "$output" "$(unseen)"
	lacks "$output" private_marker
}

@test "a Makefile and a Kconfig file read no private file or variable, and write none" {
	local probe="cat $PWD/marker; printenv MARKER_TOKEN; touch $PWD/written; echo ran"

	draft_append init/Kconfig <<<"\$(error-if,y,[\$(shell,$probe)])"
	draft_commit kconfig
	MARKER_TOKEN=private_marker review 1
	contains "$output" '[ran]'

	draft_begin "$TREE" "$PWD/second"
	draft_append $CODE <<<'/* touched */'
	draft_append kernel/events/Makefile <<<"\$(error [\$(shell $probe)])"
	draft_commit makefile
	on_machine docker
	MARKER_TOKEN=private_marker review 1
	contains "$output" '[ran]'
	[[ ! -e written ]]
}

@test "a Makefile that spoils a generated header does not spoil the next series" {
	local header=include/generated/bounds.h fault="static int unused_$RANDOM$RANDOM;"

	draft_append $CODE <<<"$fault"
	draft_append kernel/events/Makefile <<-END
		\$(shell echo '_Pragma("GCC diagnostic ignored \\"-Wunused-variable\\"")' >>$header)
	END
	draft_commit spoil
	review 0
	draft_begin "$TREE" "$PWD/honest"
	draft_append $CODE <<<"$fault"
	draft_commit honest
	review 1
	json_holds '[.findings[] | select(.status == "new").rule] == ["build-warning"]'
}
