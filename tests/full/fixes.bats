#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The series of fixes: perfvet finds each bug, and sees it go with its patch.
# shellcheck disable=SC2016,SC2154 # Perl and jq expand these; bats' run sets status and stderr

load ../lib/common
load ../lib/draft

MAINLINE=$ROOT/kernel-patches/mainline-fixes
STABLE=$ROOT/kernel-patches/6.12-pmu-fixes
ALIBABA=drivers/perf/alibaba_uncore_drw_pmu.c

# Bugs of drivers that run, which only the source shows: the mock has no second hardware PMU and no
# APMT, and its kernel zeroes the stack.
ONLY_READ='[
	["drivers/perf/arm-cmn.c", "group-foreign"],
	["drivers/perf/arm_cspmu/nvidia_cspmu.c", "group-foreign"],
	["drivers/perf/dwc_pcie_pmu.c", "unset-read"]
]'

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "each mainline fix removes a finding and brings none, and a mock device shows it where one can" {
	run --separate-stderr "$PERFVET" check --kernel latest --series "$MAINLINE" --format json
	jq -c '(.findings[] | select(.status == "new") | [.rule, .file, .message]), .unchecked[]' <<<"$output"
	echo "$stderr"
	((status == 0))
	json_holds '.unchecked == [] and all(.findings[]; .status != "new" or .severity == "note")'
	json_holds '(.patches | length) >= 22 and
		([.findings[] | select(.severity != "note") | .fixed_by | values] | unique) == [.patches[].number]'
	json_holds '[.findings[] | select(.fixed_by and (.file // "" | startswith("drivers/perf/")))] |
		group_by(.fixed_by) | all(any(.[];
			(.rule | startswith("mock-")) or (.message | endswith("(confirmed by running)")) or
			([.file, .rule] | IN($read[]))))' --argjson read "$ONLY_READ"
	json_holds 'any(.findings[]; .symbol == "hotplug-leader" and .fixed_by == 1)'
}

# Runs the scenario $1 on the driver $2, along the 6.12 series.
run_on_6_12() {
	perfvet_exits 0 mock --kernel 6.12 --series "$STABLE" --scenario "$1" --format json "$2"
	json_holds '.unchecked == [] and any(.checked[]; .what == $file)' --arg file "$2"
}

# There are findings whose message has $1, and the patch whose subject has $2 removes them all.
fixed_by() {
	json_holds '(.patches[] | select(.subject | contains($subject)) | .number) as $patch |
		[.findings[] | select(.message | contains($text)) | .fixed_by] | unique == [$patch]' \
		--arg text "$1" --arg subject "$2"
}

@test "6.12: arm-cci refuses a bad config with no oops, and then with the right errno" {
	run_on_6_12 open drivers/perf/arm-cci.c
	fixed_by 'NULL pointer dereference' 'Set event->destroy only'
	fixed_by 'answers -ENOENT' 'Refuse a bad event encoding'
}

@test "6.12: a failed probe of thunderx2 leaves no PMU and no hotplug instance, whichever child fails" {
	run_on_6_12 failure drivers/perf/thunderx2_pmu.c
	fixed_by 'PMU is still registered' 'Unregister the PMUs'
	fixed_by 'instance is still registered' 'Unregister the PMUs'
}

@test "6.12: alibaba's events and cpumask follow a CPU that goes offline" {
	run_on_6_12 hotplug "$ALIBABA"
	fixed_by 'circular locking' 'Fix a deadlock'
	fixed_by 'using smp_processor_id' 'Choose one CPU'
	fixed_by 'cpumask does not name' 'Bind new events'
}

# The mock has one device. So plant what a second one would meet.
@test "6.12: an alibaba PMU goes with its interrupt, if that was set up on another CPU" {
	draft_begin "$(kernel_tree 6.12)" "$PWD"
	draft_stack_on "$STABLE"
	draft_edit "$ALIBABA" 's/irq->cpu = \w*smp_processor_id\(\)/$& ^ 2/'
	run --separate-stderr "$PERFVET" mock --kernel 6.12 --scenario hotplug --format json "$DRAFT/$ALIBABA"
	json_holds '.unchecked == [] and [.checked[].what] == [$file]' --arg file "$ALIBABA"
	# The series leaves a warning in event_init, which does not end the trial.
	json_holds 'all(.findings[]; .symbol == "ali_drw_pmu_event_init")'
}
