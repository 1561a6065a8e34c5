# SPDX-License-Identifier: GPL-2.0-only
# For the tests of the PMU rules: load ../lib/pmu, after ../lib/common
#
# A file of $CASES names the rules that it is about in a line "// rules: A B" ("*" for all),
# and marks each line that must give a finding with "/* expect: A B */".

export CASES=$ROOT/tests/data/pmu/tree

# Prints "LINE RULE" for each mark in the case $1.
marked() {
	awk 'match($0, /\/\* expect: .* \*\//) {
		n = split(substr($0, RSTART + 11, RLENGTH - 14), rules)
		for (i = 1; i <= n; i++) print FNR, rules[i]
	}' "$CASES/$1" | sort
}

# Fails unless the result in the file $2 has, for the case $1, the marked findings and no others.
case_holds() {
	local rules

	rules=$(sed -n 's|^// rules: ||p' "$CASES/$1")
	diff <(marked "$1") <(jq -r --arg file "$1" --arg rules "$rules" '
		.findings[] | select(.file == $file) |
		select($rules == "*" or IN(.rule; $rules / " " | .[])) | "\(.line) \(.rule)"' "$2" | sort)
}

# Makes $TREE, a tree with the core's header and the cases named.
small_tree() {
	TREE=$BATS_TEST_TMPDIR/linux
	mkdir -p "$TREE/drivers/demo"
	(cd "$CASES" && cp -r --parents include drivers/Kconfig drivers/demo/Makefile "$@" "$TREE")
}
