#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Reviews that the cache cannot serve, so that each prepares a tree of its own.

load ../lib/common
load ../lib/draft

setup() {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
	printf 'static __maybe_unused void *null(void)\n{\n\treturn 0;\n}\n' |
		draft_append kernel/events/callchain.c
	draft_commit "plain zero"
}

# usage: review EXIT STAGES [OPTION]...
review() {
	perfvet_exits "$1" check --series "$SERIES" --only "$2" --format json "${@:3}"
}

@test "cached and uncached results are equal" {
	review 1 layout,sparse,build
	review 1 layout,sparse,build
	cached=$output
	review 1 layout,sparse,build --no-cache
	diff <(echo "$cached") <(echo "$output")
}

@test "LLVM=1 builds with clang" {
	printf '#ifdef __clang__\n#warning seen by clang\n#endif\n' |
		draft_append kernel/events/callchain.c
	draft_commit "clang"
	LLVM=1 review 1 build
	json_holds '.run.tools.clang and (.findings | any(.message | contains("seen by clang")))'
}

@test "CC and CROSS_COMPILE reach kbuild, and a wrapper such as distcc is used" {
	mkdir cross
	for tool in /usr/bin/s390x-linux-gnu-*; do
		ln -s "$tool" "cross/my-${tool##*-}" 2>/dev/null || true
	done
	fake_tool distcc "echo \"\$*\" >>'$BATS_TEST_TMPDIR/calls'; exec \"\$@\""
	CROSS_COMPILE=$PWD/cross/my- CC="distcc $PWD/cross/my-gcc" review 0 build --target s390 \
		--no-sandbox
	grep -q 'my-gcc .*kernel/events/callchain.c' calls
}

# Prints the names of the processes that interrupt() started, by a variable that they inherit.
marked() {
	grep -lsxzF "PKG_CONFIG_PATH=$BATS_TEST_TMPDIR" /proc/[0-9]*/environ |
		sed 's/environ$/comm/' | xargs -r cat 2>/dev/null || true
}

# Sends the signal $1 to a perfvet with the other arguments, once it is running make.
interrupt() {
	local pid

	env --default-signal=INT "PKG_CONFIG_PATH=$BATS_TEST_TMPDIR" "$PERFVET" "${@:2}" \
		>/dev/null 3>&- &
	pid=$!
	until [[ $(marked) == *make* ]]; do
		kill -0 $pid
		sleep 0.05
	done
	kill "-$1" $pid
	wait $pid || true
}

@test "a sandboxed kbuild survives Ctrl-C and kill -9, and then finds the fault" {
	local check=(check --series "$SERIES" --only 'sparse,build' --no-cache --format json)

	interrupt INT "${check[@]}"
	sleep 0.5
	[[ -z $(marked) ]]
	interrupt KILL "${check[@]}"
	perfvet_exits 1 "${check[@]}"
	json_holds '.unchecked == [] and
		[.findings[] | select(.status == "new") | [.rule, .symbol]] == [["sparse", "null"]]'
	[[ -z $(marked) ]]
}
