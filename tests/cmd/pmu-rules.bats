#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# All PMU rules together, on the whole drivers of tests/data/pmu/tree, on an old core and on a new one.
# Each rule's own cases are beside it: see tests/rule-test.

load ../lib/common
load ../lib/pmu

setup_file() {
	local core

	export RESULTS=$BATS_FILE_TMPDIR
	cp -r "$CASES" "$RESULTS/old"
	cp -r "$CASES" "$RESULTS/new"
	modernise "$RESULTS/new"
	for core in old new; do
		PERFVET_CACHE=$RESULTS/cache "$PERFVET" pmu --format json "$RESULTS/$core" \
			>"$RESULTS/$core.json" || (($? == 1))
	done
}

@test "a verdict follows an ops pointer into another file" {
	case_holds drivers/demo/family_member.c "$RESULTS"
}

@test "drivers that share a set-up helper are judged each for itself" {
	case_holds drivers/demo/family_sampler.c "$RESULTS"
	case_holds drivers/demo/family_member.c "$RESULTS"
}

@test "an event_init in a private ops table makes no PMU" {
	case_holds drivers/demo/family_core.c "$RESULTS"
}

@test "built-in code needs no owner, and may keep what it has set up" {
	case_holds drivers/demo/built_in.c "$RESULTS"
}

@test "a correct driver has no finding of any rule" {
	case_holds drivers/demo/clean.c "$RESULTS"
}

@test "each fault of a driver with many is reported once" {
	case_holds drivers/demo/fixable.c "$RESULTS"
}

@test "each PMU is listed with its callbacks and why it has, lacks or needs no filter" {
	output=$(<"$RESULTS/old.json")
	json_holds '.unchecked == [] and any(.checked[]; .what == "include/linux/perf/family.h")'
	small_tree
	cp "$ROOT/checks/stages/pmu/rules/filter.test" "$TREE/drivers/demo/filters.c"
	perfvet_exits 1 pmu --format json "$TREE"
	json_holds '.pmus | INDEX(.name) |
		.matched.filter == "filtered" and .matched.callbacks.filter_match == "right_match" and
		.missing.filter == "missing" and (.missing.filter_reason | test("add refuses")) and
		.pinned.filter == "exempt" and (.pinned.filter_reason | test("one CPU"))'
}

@test "a finding in a helper names the helper, and the callback that reaches it" {
	output=$(<"$RESULTS/old.json")
	json_holds 'any(.findings[]; .symbol == "member_map" and .via == "family_init" and
		.severity == "error" and (.source | test("EOPNOTSUPP")))'
}

@test "each ordinary way to write a driver is read rightly, clean and faulty" {
	"$ROOT/tests/lib/pmu_forms.py" "$PERFVET" "$BATS_TEST_TMPDIR/linux"
}

@test "a linked file or folder is read, a loop of links ends, and a dangling link is unchecked" {
	local vendor=$BATS_TEST_TMPDIR/vendor

	small_tree
	mkdir "$vendor"
	cp "$CASES/drivers/demo/fixable.c" "$vendor"
	ln -s "$vendor/fixable.c" "$TREE/drivers/demo/linked.c"
	ln -s "$vendor" "$TREE/drivers/vendor"
	ln -s "$TREE/drivers" "$vendor/back"
	ln -s .. "$TREE/drivers/up"
	ln -s nowhere "$TREE/drivers/lost.c"
	perfvet_exits 1 pmu --format json "$TREE"
	json_holds '([.findings[].file] | unique) == ["drivers/demo/linked.c", "drivers/vendor/fixable.c"] and
		[.unchecked[].what] == ["drivers/lost.c"]'
}

@test "a constant has the value that the tree's own header gives it" {
	small_tree drivers/demo/clean.c
	sed -i '0,/return -ENOENT;/s//return -ENOT_MINE;/' "$TREE/drivers/demo/clean.c"
	perfvet_exits 1 pmu "$TREE"
	echo '#define ENOT_MINE ENOENT' >"$TREE/include/linux/errno.h"
	perfvet_exits 0 pmu "$TREE"
}

@test "--fix does not edit the use of a macro for what is in its body" {
	small_tree
	printf '%s\n' '#define REQUIRE(c) do { if (!(c)) return -ENOENT; } while (0)' \
		'static int init(struct perf_event *e)' '{' 'REQUIRE(e->attr.type == e->pmu->type);' \
		'REQUIRE(e->attr.config < 8);' 'return 0;' '}' 'static struct pmu p = { .event_init = init };' \
		>"$TREE/drivers/demo/macro.c"
	perfvet_exits 1 pmu --format json "$TREE"
	json_holds '[.findings[] | select(.rule == "errno-owned").line] == [5]'
	perfvet_exits 1 pmu --fix "$TREE"
	[[ $output != *EINVAL* ]]
}
