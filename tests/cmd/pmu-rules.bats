#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The PMU rules on the small cases of tests/data/pmu/tree, on an old core and on a new one.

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

# Fails unless, on the core $1, the findings of the rule $2 in the case $3 are $4: "SYMBOL SEVERITY, ...".
severities_are() {
	diff <(echo "$4") <(jq -r --arg rule "$2" --arg file "drivers/demo/$3" '
		[.findings[] | select(.rule == $rule and .file == $file) | "\(.symbol) \(.severity)"] |
		unique | join(", ")' "$RESULTS/$1.json")
}

@test "an error before the type test is found through variables, gotos and helpers, but not in dead code" {
	case_holds drivers/demo/foreign.c "$RESULTS"
}

@test "-ENOENT after the type test is a fault, unless for absent hardware, a generic event or forwarding" {
	case_holds drivers/demo/owned.c "$RESULTS"
}

@test "where PMUs share a type, the config range is part of the ownership test" {
	case_holds arch/demo/shared.c "$RESULTS"
}

@test "testing event->pmu, or nothing, is no ownership test" {
	case_holds drivers/demo/untyped.c "$RESULTS"
}

@test "a write is early if a foreign event reaches it, wherever it stands in the text" {
	case_holds drivers/demo/early_write.c "$RESULTS"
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

@test "a nested designator stores a member as braces do" {
	case_holds drivers/demo/designators.c "$RESULTS"
}

@test "a PMU that refuses by CPU needs a filter, of the right sense" {
	case_holds drivers/demo/filters.c "$RESULTS"
}

@test "a capability may be declared late, or made needless by event_init" {
	case_holds drivers/demo/capabilities.c "$RESULTS"
}

@test "a system PMU needs the invalid context, and its events one CPU" {
	case_holds drivers/demo/context.c "$RESULTS"
}

@test "a device's PMU in a composite module needs an owner, a parent, a read and a fixed binding" {
	case_holds drivers/demo/modular.c "$RESULTS"
}

@test "built-in code needs no owner, and may keep what it has set up" {
	case_holds drivers/demo/built_in.c "$RESULTS"
}

@test "a group's members are tested for their PMU, counted, and not walked for a new leader" {
	case_holds drivers/demo/groups.c "$RESULTS"
}

@test "a PMU with no state in each CPU is a system PMU, even if it names no CPU to serve it" {
	case_holds drivers/demo/ownerless.c "$RESULTS"
}

@test "a hotplug state without an offline callback moves nothing" {
	case_holds drivers/demo/hotplug_missing.c "$RESULTS"
}

@test "choosing a new CPU does not migrate the events" {
	case_holds drivers/demo/hotplug_stranded.c "$RESULTS"
	case_holds drivers/demo/hotplug_unbound.c "$RESULTS"
}

@test "new events must be bound to the CPU that the old ones moved to" {
	case_holds drivers/demo/hotplug_stale.c "$RESULTS"
}

@test "the target of a migration is another CPU, and one that exists" {
	case_holds drivers/demo/hotplug_target.c "$RESULTS"
}

@test "error and remove paths undo the set-up, in order, by hand or by managed actions" {
	case_holds drivers/demo/lifetime.c "$RESULTS"
}

@test "an overflow interrupt must be pinned, and an error interrupt need not" {
	case_holds drivers/demo/irq_unpinned.c "$RESULTS"
}

@test "an overflow interrupt must not be balanced, and moves with the events" {
	case_holds drivers/demo/irq_left.c "$RESULTS"
}

@test "a lock that sleeps is found in helpers and guards, but is right in event_init" {
	case_holds drivers/demo/sleeping.c "$RESULTS"
}

@test "a spinlock_t does not sleep on an architecture without PREEMPT_RT" {
	case_holds arch/demo/no_rt.c "$RESULTS"
}

@test "a poll timer is cancelled at removal, and its period has a unit" {
	case_holds drivers/demo/timers.c "$RESULTS"
}

@test "annotations, wrapped statements and loops with any body hide nothing" {
	case_holds drivers/demo/annotated.c "$RESULTS"
}

@test "kzalloc_obj() and its family sleep unless they are given flags that do not" {
	case_holds drivers/demo/allocations.c "$RESULTS"
}

@test "each cpumask helper is known to pass over the dying CPU, or not to" {
	case_holds drivers/demo/hotplug_helpers.c "$RESULTS"
}

@test "a scope is enough for counters that are only read, or are handed out under a lock" {
	case_holds drivers/demo/scoped.c "$RESULTS"
	severities_are new event-cpu scoped.c "racy_init warning, unscoped_init note"
}

@test "a missing start or stop is an error for any PMU where the core throttles groups" {
	severities_are old pmu-callback revoked.c "counting note, mapped note, tracing error"
	severities_are new pmu-callback revoked.c "counting error, mapped error, tracing error"
}

@test "where unregistering revokes, it stops the timer, and few PMUs need to pin their module" {
	case_holds drivers/demo/revoked.c "$RESULTS"
	severities_are old pmu-module revoked.c "counting error, mapped error, tracing error"
	severities_are new pmu-module revoked.c "counting note, mapped error, tracing error"
}

@test "what the callbacks use stays until the PMU is unregistered, which can fail" {
	case_holds drivers/demo/unregister.c "$RESULTS"
}

@test "a correct driver has no finding of any rule" {
	case_holds drivers/demo/clean.c "$RESULTS"
}

@test "each fault of a driver with many is reported once" {
	case_holds drivers/demo/fixable.c "$RESULTS"
}

@test "every case has a test, and every rule a case" {
	local file

	while read -r file; do
		grep -qF "case_holds $file " "$BATS_TEST_FILENAME"
	done < <(cd "$CASES" && find arch drivers -name '*.c')
	diff /dev/null <(comm -13 \
		<(grep -rhoP 'expect: \K[a-z: -]*(?= \*/)' "$CASES" | tr ' ' '\n' | sed 's/.*://' | sort -u) \
		<(sed -n 's/^\t*\.id = "\(.*\)",/\1/p' "$ROOT"/checks/stages/pmu/rules_pmu*.c | sort))
}

@test "each PMU is listed with its callbacks and why it has, lacks or needs no filter" {
	output=$(<"$RESULTS/old.json")
	json_holds '.unchecked == [] and any(.checked[]; .what == "include/linux/perf/family.h")'
	json_holds '[.pmus[] | select(.file == "drivers/demo/filters.c")] | INDEX(.name) |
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
	cp "$CASES/drivers/demo/untyped.c" "$vendor"
	ln -s "$vendor/untyped.c" "$TREE/drivers/demo/linked.c"
	ln -s "$vendor" "$TREE/drivers/vendor"
	ln -s "$TREE/drivers" "$vendor/back"
	ln -s .. "$TREE/drivers/up"
	ln -s nowhere "$TREE/drivers/lost.c"
	perfvet_exits 1 pmu --format json "$TREE"
	json_holds '([.findings[].file] | unique) == ["drivers/demo/linked.c", "drivers/vendor/untyped.c"] and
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
