# SPDX-License-Identifier: GPL-2.0-only
# For the tests that run drivers on mock devices. Set the array MOCK to perfvet's arguments for the
# kernel. tests/data/mock/faults has the faults.
# shellcheck disable=SC2016 # the dollars are jq's

DEMO=$ROOT/tests/data/mock/demo_pmu.c

# The rows of the faults whose line matches $1, without their marks.
fault_rows() {
	grep -v '^#' "$ROOT/tests/data/mock/faults" | grep -E -- "$1" | sed 's/^[*!]//'
}

# Writes NAME.c here: the demo driver, with the fault NAME.
plant() {
	perl -0pe "$(fault_rows "^[*!]?$1\\|" | cut -d '|' -f 6-)" "$DEMO" >"$1.c"
	if cmp -s "$1.c" "$DEMO"; then
		echo "the edit of '$1' no longer fits" >&2
		return 1
	fi
}

# Each fault whose line matches $1 must draw its finding in its scenario, with a line of its file.
faults_are_shown() {
	local scenario name rule symbol text names missed=0

	cd "$BATS_TEST_TMPDIR" || return
	for scenario in $(fault_rows "$1" | cut -d '|' -f 2 | sort -u); do
		mapfile -t names < <(fault_rows "$1" | awk -F '|' -v s="$scenario" '$2 == s { print $1 }')
		for name in "${names[@]}"; do
			plant "$name"
		done
		perfvet_exits 1 mock "${MOCK[@]}" --scenario "$scenario" --format json "${names[@]/%/.c}"
		while IFS='|' read -r name _ rule symbol text _; do
			json_holds 'any(.findings[]; .file == "drivers/perf/\($name).c" and .rule == $rule and
				.symbol == $symbol and (.message | contains($text)) and .line > 0 and
				.severity != "note")' \
				--arg name "$name" --arg rule "$rule" --arg symbol "$symbol" --arg text "$text" && continue
			missed=1
			jq -c --arg name "$name" '$name, (.findings[] | select(.file | endswith("/\($name).c")) |
				[.rule, .symbol, .message])' <<<"${output:?}"
		done < <(fault_rows "$1" | awk -F '|' -v s="$scenario" '$2 == s')
	done
	((!missed))
}

demo_is_clean() {
	perfvet_exits 0 mock "${MOCK[@]}" --format json "$DEMO"
	json_holds '.findings + .unchecked + .not_applicable == [] and
		[.checked[].what] == ["drivers/perf/demo_pmu.c"]'
}
