# SPDX-License-Identifier: GPL-2.0-only
# For the tests of the PMU rules: load ../lib/pmu, after ../lib/common
#
# A file of $CASES names the rules that it is about in a line "// rules: A B" ("*" for all),
# and marks each line that must give a finding with "/* expect: A B */". "old:A" and "new:A"
# are for one core only: that of $CASES, or what modernise() makes of it.

export CASES=$ROOT/tests/data/pmu/tree

# Prints "LINE RULE" for each mark in the case $1 that is for the core $2.
marked() {
	awk -v core="$2" 'match($0, /\/\* expect: .* \*\//) {
		n = split(substr($0, RSTART + 11, RLENGTH - 14), rules)
		for (i = 1; i <= n; i++) {
			sub("^" core ":", "", rules[i])
			if (rules[i] !~ /:/) print FNR, rules[i]
		}
	}' "$CASES/$1" | sort
}

# Fails unless old.json and new.json in the folder $2 have, for the case $1, the marked findings
# and no others.
case_holds() {
	local rules core

	rules=$(sed -n 's|^// rules: ||p' "$CASES/$1")
	for core in old new; do
		diff <(marked "$1" $core) <(jq -r --arg file "$1" --arg rules "$rules" '
			.findings[] | select(.file == $file) |
			select($rules == "*" or IN(.rule; $rules / " " | .[])) |
			"\(.line) \(.rule)"' "$2/$core.json" | sort) || return
	done
}

# Gives the tree $1 a core that revokes events, throttles groups and keeps the CPU contexts itself.
modernise() {
	sed -i '/pmu_cpu_context/d; $a enum { PERF_EVENT_STATE_REVOKED };' \
		"$1/include/linux/perf_event.h"
	mkdir -p "$1/kernel/events"
	printf 'static void %s(void) {}\n' perf_event_throttle_group __free_event >"$1/kernel/events/core.c"
}

# Makes $TREE, a tree with the core's header and the cases named.
small_tree() {
	TREE=$BATS_TEST_TMPDIR/linux
	mkdir -p "$TREE/drivers/demo"
	(cd "$CASES" && cp -r --parents include drivers/Kconfig drivers/demo/Makefile "$@" "$TREE")
}
