# SPDX-License-Identifier: GPL-2.0-only
# Shared by the tests of layout, show and diff. They work in the test's own folder.

# usage: compile OBJECT C_TEXT [COMPILER AND FLAGS...]
compile() {
	local object=$1

	printf '%s\n' "$2" >"${object%.*}.c"
	shift 2
	"${@:-gcc}" -g -w -c -o "$object" "${object%.*}.c"
}

# usage: layout_exits EXIT CONTRACT_TEXT OBJECT [FLAG...]    Leaves the JSON in $output.
layout_exits() {
	printf '%s\n' "$2" >test.layout
	perfvet_exits "$1" layout --format json --contracts test.layout "${@:3}"
}

# Fails unless the findings have exactly these rules, in alphabetical order.
rules_are() {
	# shellcheck disable=SC2016 # a variable of jq
	json_holds '[.findings[].rule] | sort | join(" ") == $rules' --arg rules "$*"
}

# usage: oracle SEED COUNT LINE COMPILER...
oracle() {
	"$ROOT/tests/lib/layout_oracle.py" "$PERFVET" "$BATS_TEST_TMPDIR" "$@"
}
