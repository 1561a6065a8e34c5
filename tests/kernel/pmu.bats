#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The PMU rules on Debian's kernels: coverage, precision, and the files of cocci/pmu.

load ../lib/common
load ../lib/draft
load ../lib/pmu

setup_file() {
	local version

	for version in latest 6.12 6.1; do
		"$PERFVET" pmu --format json "$(kernel_tree $version)" \
			>"$BATS_FILE_TMPDIR/$version.json" || (($? == 1))
	done
}

stock() {
	output=$(<"$BATS_FILE_TMPDIR/$1.json")
}

# usage: labels_hold KERNEL FILTER
# json_holds on the errors and warnings, each as [rule, file, symbol]. $labels has the verdicts for
# 7.3, and $older those for what only 6.12 has.
labels_hold() {
	stock "$1"
	json_holds 'def rows: . / "\n" | map(select(test("^[a-z]")) / "\t");
		($new | rows) as $labels | ($old | rows) as $older |
		[.findings[] | select(.severity != "note") | [.rule, .file, .symbol]] | '"$2" \
		--rawfile new "$ROOT/tests/data/pmu/verdicts-7.3.tsv" \
		--rawfile old "$ROOT/tests/data/pmu/verdicts-6.12.tsv"
}

# Prints "RULE FILE" for what spatch alone finds about event_init and filters in the tree $1, below $2.
single_file_findings() {
	local rules

	for rules in "$ROOT"/cocci/pmu/{event_init,filter-polarity}.cocci; do
		(cd "$1" && spatch --very-quiet --no-includes -j "$(nproc)" -D report \
			--tmp-dir "$BATS_TEST_TMPDIR/spatch" --sp-file "$rules" --dir "$2")
	done | sed -E 's|^(\./)?([^:]*):[^ ]* [A-Z]+: ([a-z-]+):.*|\3 \2|' | sort -u
}

found_by_perfvet() {
	jq -r '.findings[] | "\(.rule) \(.file)"' <<<"$output" | sort -u
}

@test "no PMU code of the stock kernels is unchecked, and every architecture's PMUs are listed" {
	local version

	for version in latest 6.12 6.1; do
		stock $version
		json_holds '.unchecked == [] and (.pmus | length > 70) and
			([.pmus[].file | scan("^arch/\\w+")] | unique | length >= 12)'
	done
}

# A newer kernel may bring a few findings that nobody has read, and fix a few others.
@test "at least 90% of mainline's errors and warnings are labelled as harmful, or are about an errno" {
	labels_hold latest '[$labels[] | select(.[3] != "harm") | .[:3]] as $idle |
		map(select(.[0] | startswith("errno-") | not)) as $others |
		($others | map(select(IN($labels[][:3]) | not)) | length) as $unread |
		$unread <= 0.1 * length and (map(select(IN($idle[]))) | length) <= 0.1 * length'
}

@test "the faults of mainline that are labelled as harmful are still found, by every rule" {
	labels_hold latest '. as $found | [$labels[] | select(.[3] == "harm") | .[:3]] |
		(map(select(IN($found[]))) | length) >= 0.85 * length and
		(group_by(.[0]) | all(length < 4 or any(IN($found[]))))'
}

@test "at least 95% of the errors and warnings on 6.12 are labelled as true" {
	labels_hold 6.12 '[$labels[], $older[] | select(.[3] != "false") | .[:3]] as $true |
		(map(select(IN($true[]))) | length) >= 0.95 * length'
}

@test "the breaches that only 6.12 has are still found" {
	labels_hold 6.12 '. as $found | [$older[] | select(.[3] == "real") | .[:3]] |
		(map(select(IN($found[]))) | length) >= 0.9 * length'
}

@test "the mapping error of the SBI PMU is found in 6.1, and not in 6.12, which has fixed it" {
	stock 6.1
	json_holds 'any(.findings[]; .rule == "errno-foreign" and .symbol == "pmu_sbi_event_map")'
	stock 6.12
	json_holds 'all(.findings[]; .rule != "errno-foreign" or .symbol != "pmu_sbi_event_map")'
}

@test "each kernel's own filter callback counts, and 6.1 is asked for no parent" {
	stock 6.1
	json_holds 'any(.pmus[]; .file == "drivers/perf/arm_pmu.c" and .callbacks.filter_match and
		.filter == "filtered") and all(.findings[]; .rule != "pmu-parent")'
	stock 6.12
	json_holds 'any(.pmus[]; .file == "arch/x86/events/core.c" and .callbacks.filter and
		.filter == "filtered")'
}

@test "hotplug-order is for the core of 6.1 alone" {
	stock 6.1
	json_holds 'any(.findings[]; .rule == "hotplug-order")'
	stock 6.12
	json_holds 'all(.findings[]; .rule != "hotplug-order")'
}

@test "mainline's own core is known to revoke events and to throttle groups" {
	local files=(drivers/demo/{fixable,revoked}.c)

	small_tree "${files[0]}"
	sed -n '\|^// file: drivers/demo/revoked.c|,\|^// file: drivers/demo/Makefile|p' \
		"$ROOT/checks/stages/pmu/rules/members.test" >"$BATS_TEST_TMPDIR/linux/${files[1]}"
	(cd "$(kernel_tree latest)" &&
		cp --parents --no-preserve=mode include/linux/perf_event.h kernel/events/core.c \
			"$BATS_TEST_TMPDIR/linux")
	perfvet_exits 1 pmu --format json "$BATS_TEST_TMPDIR/linux" "${files[@]}"
	json_holds '(any(.findings[]; IN(.rule; "pmu-unbind", "hotplug-order", "timer-leak")) | not) and
		([.findings[] | select(.rule == "pmu-callback").severity] | unique == ["error"])'
}

@test "each annotation of mainline's context analysis is parsed, wherever it stands" {
	local marks

	marks=$(grep -oP '^# ?define \K__\w+(\([^)]*\))?(?=\s+(__attribute__|__\w+_ctx_lock|__no_context|__cond|__releases))' \
		"$(kernel_tree latest)/include/linux/compiler-context-analysis.h" |
		grep -vP '_impl_|^__(acquire|release)(_shared)?\(' | sed 's/(.*/(\&lock)/')
	contains "$marks" __must_not_hold
	small_tree
	awk '{ printf "static void f%d(void)\n\t%s\n{\n\tint x %s = msleep(1);\n}\n", NR, $0, $0
			calls = calls "\tf" NR "();\n" }
		END { print "static int add(struct perf_event *event, int flags)\n{\n" calls "}"
			print "static struct pmu demo = { .event_init = add, .add = add };" }' \
		<<<"$marks" >"$BATS_TEST_TMPDIR/linux/drivers/demo/marked.c"
	perfvet_exits 1 pmu --format json "$BATS_TEST_TMPDIR/linux"
	json_holds '.unchecked == [] and ([.findings[] | select(.rule == "atomic-sleep")] | length) == $n' \
		--argjson n "$(wc -l <<<"$marks")"
}

@test "the patch from --fix applies to 6.12" {
	local tree

	tree=$(kernel_tree 6.12)
	perfvet_exits 1 pmu --fix "$tree"
	contains "$output" "+++ b/drivers/"
	patch --dry-run --quiet --fuzz 0 -p1 -d "$tree" <<<"$output"
}

@test "each patch of the series of fixes removes a finding, and brings none" {
	perfvet_exits 0 check --kernel 6.12 --series "$ROOT/kernel-patches/6.12-pmu-fixes" --only pmu \
		--format json
	# Only a run shows the deadlock, which tests/full/fixes.bats does.
	json_holds '([.findings[].fixed_by | values] | unique) ==
		[.patches[] | select(.subject | contains("Fix a deadlock") | not).number] and
		all(.findings[]; .status != "new")'
}

@test "deleting the filter hook of the series' test PMU gives filter-missing" {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	draft_stack_on "$ROOT/kernel-patches/6.12"
	draft_edit drivers/perf/test_pmu.c 's/\t\.filter_match\s*=.*\n//'
	draft_commit "Drop the hook"
	perfvet_exits 1 check --kernel 6.12 --series "$ROOT/kernel-patches/6.12" --series "$SERIES" \
		--only pmu --format json
	json_holds '(.patches | length) as $last | [.findings[] | select(.status == "new") |
		[.rule, .file, .introduced_by]] == [["filter-missing", "drivers/perf/test_pmu.c", $last]]'
}

# The key of a finding from SmPL is its message.
@test "on the stock kernels, the SmPL form of a walker's rule finds nothing that the walker does not" {
	local version

	for version in latest 6.12 6.1; do
		stock $version
		json_holds 'all(.findings[] | select(.rule | test("^(errno|filter)-|^init-early"));
			(.key // "x") as $key | .message != $key)'
	done
}

@test "spatch alone finds in the drivers of 6.12 nothing that perfvet does not" {
	local found

	stock 6.12
	mkdir "$BATS_TEST_TMPDIR/drivers"
	(cd "$(kernel_tree 6.12)" && jq -r '[.pmus[].file] | unique[]' <<<"$output" |
		xargs cp --parents --no-preserve=mode -t "$BATS_TEST_TMPDIR/drivers")
	found=$(single_file_findings "$BATS_TEST_TMPDIR/drivers" .)
	contains "$found" "errno-foreign "
	diff /dev/null <(comm -23 - <(found_by_perfvet) <<<"$found")
}

@test "each rule file has make coccicheck's modes, and finds its test's faults in them" {
	local rule mode

	for rule in "$ROOT"/cocci/pmu/*.c; do
		mkdir "$BATS_TEST_TMPDIR/${rule##*/}.d"
		sed '/^.. file:/,$d' "$rule" >"$BATS_TEST_TMPDIR/${rule##*/}.d/case.c"
		for mode in report org context patch; do
			[[ $mode != patch ]] || grep -q 'depends on patch' "${rule%.c}.cocci" || continue
			run -0 make -s -C "$(kernel_tree 6.12)" O="$BATS_TEST_TMPDIR/out" J=1 coccicheck \
				M="$BATS_TEST_TMPDIR/${rule##*/}.d" COCCI="${rule%.c}.cocci" MODE=$mode
			contains "$output" case.c
		done
	done
}

@test "a rule file runs unchanged under make coccicheck" {
	local tree

	tree=$(kernel_tree 6.12)
	install -D -t "$BATS_TEST_TMPDIR/demo" "$ROOT/cocci/pmu/errno-owned.c"
	run make -s -C "$tree" O="$BATS_TEST_TMPDIR/out" M="$BATS_TEST_TMPDIR/demo" coccicheck \
		COCCI="$ROOT/cocci/pmu/event_init.cocci" MODE=report
	((status == 0))
	[[ $output =~ owned\.c:[0-9:-]+\ ERROR:\ errno-owned ]]
}
