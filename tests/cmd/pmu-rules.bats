#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The PMU rules on the small cases of tests/data/pmu/tree, which one run analyses together.

load ../lib/common
load ../lib/pmu

setup_file() {
	export RESULT=$BATS_FILE_TMPDIR/result.json
	PERFVET_CACHE=$BATS_FILE_TMPDIR/cache "$PERFVET" pmu --format json "$CASES" >"$RESULT" ||
		(($? == 1))
}

@test "an error before the type test is found through variables, gotos and helpers, but not in dead code" {
	case_holds drivers/demo/foreign.c "$RESULT"
}

@test "-ENOENT after the type test is a fault, unless for absent hardware, a generic event or forwarding" {
	case_holds drivers/demo/owned.c "$RESULT"
}

@test "where PMUs share a type, the config range is part of the ownership test" {
	case_holds arch/demo/shared.c "$RESULT"
}

@test "testing event->pmu, or nothing, is no ownership test" {
	case_holds drivers/demo/untyped.c "$RESULT"
}

@test "a write is early if a foreign event reaches it, wherever it stands in the text" {
	case_holds drivers/demo/early_write.c "$RESULT"
}

@test "a verdict follows an ops pointer into another file" {
	case_holds drivers/demo/family_member.c "$RESULT"
}

@test "drivers that share a set-up helper are judged each for itself" {
	case_holds drivers/demo/family_sampler.c "$RESULT"
	case_holds drivers/demo/family_member.c "$RESULT"
}

@test "an event_init in a private ops table makes no PMU" {
	case_holds drivers/demo/family_core.c "$RESULT"
}

@test "a nested designator stores a member as braces do" {
	case_holds drivers/demo/designators.c "$RESULT"
}

@test "a PMU that refuses by CPU needs a filter, of the right sense" {
	case_holds drivers/demo/filters.c "$RESULT"
}

@test "a capability may be declared late, or made needless by event_init" {
	case_holds drivers/demo/capabilities.c "$RESULT"
}

@test "a system PMU needs the invalid context, and its events one CPU" {
	case_holds drivers/demo/context.c "$RESULT"
}

@test "a device's PMU in a composite module needs an owner, a parent, a read and a fixed binding" {
	case_holds drivers/demo/modular.c "$RESULT"
}

@test "built-in code needs no owner, and may keep what it has set up" {
	case_holds drivers/demo/built_in.c "$RESULT"
}

@test "a group's members are tested for their PMU, counted, and not walked for a new leader" {
	case_holds drivers/demo/groups.c "$RESULT"
}

@test "a PMU with no state in each CPU is a system PMU, even if it names no CPU to serve it" {
	case_holds drivers/demo/ownerless.c "$RESULT"
}

@test "a hotplug state without an offline callback moves nothing" {
	case_holds drivers/demo/hotplug_missing.c "$RESULT"
}

@test "choosing a new CPU does not migrate the events" {
	case_holds drivers/demo/hotplug_stranded.c "$RESULT"
	case_holds drivers/demo/hotplug_unbound.c "$RESULT"
}

@test "new events must be bound to the CPU that the old ones moved to" {
	case_holds drivers/demo/hotplug_stale.c "$RESULT"
}

@test "the target of a migration is another CPU, and one that exists" {
	case_holds drivers/demo/hotplug_target.c "$RESULT"
}

@test "error and remove paths undo the set-up, in order, by hand or by managed actions" {
	case_holds drivers/demo/lifetime.c "$RESULT"
}

@test "an overflow interrupt must be pinned, and an error interrupt need not" {
	case_holds drivers/demo/irq_unpinned.c "$RESULT"
}

@test "an overflow interrupt must not be balanced, and moves with the events" {
	case_holds drivers/demo/irq_left.c "$RESULT"
}

@test "a lock that sleeps is found in helpers and guards, but is right in event_init" {
	case_holds drivers/demo/sleeping.c "$RESULT"
}

@test "a spinlock_t does not sleep on an architecture without PREEMPT_RT" {
	case_holds arch/demo/no_rt.c "$RESULT"
}

@test "a poll timer is cancelled at removal, and its period has a unit" {
	case_holds drivers/demo/timers.c "$RESULT"
}

@test "a correct driver has no finding of any rule" {
	case_holds drivers/demo/clean.c "$RESULT"
}

@test "each fault of a driver with many is reported once" {
	case_holds drivers/demo/fixable.c "$RESULT"
}

@test "every case has a test, and every rule a case" {
	local file

	while read -r file; do
		grep -qF "case_holds $file " "$BATS_TEST_FILENAME"
	done < <(cd "$CASES" && find arch drivers -name '*.c')
	diff <(grep -rhoP 'expect: \K[a-z -]*(?= \*/)' "$CASES" | tr ' ' '\n' | sort -u) \
		<(sed -n 's/^\t*\.id = "\(.*\)",/\1/p' "$ROOT/checks/finding/rules_pmu.c" | sort)
}

@test "each PMU is listed with its callbacks and why it has, lacks or needs no filter" {
	output=$(<"$RESULT")
	json_holds '.unchecked == [] and any(.checked[]; .what == "include/linux/perf/family.h")'
	json_holds '[.pmus[] | select(.file == "drivers/demo/filters.c")] | INDEX(.name) |
		.matched.filter == "filtered" and .matched.callbacks.filter_match == "right_match" and
		.missing.filter == "missing" and (.missing.filter_reason | test("add refuses")) and
		.pinned.filter == "exempt" and (.pinned.filter_reason | test("one CPU"))'
}

@test "a finding in a helper names the helper, and the callback that reaches it" {
	output=$(<"$RESULT")
	json_holds 'any(.findings[]; .symbol == "member_map" and .via == "family_init" and
		.severity == "error" and (.source | test("EOPNOTSUPP")))'
}
