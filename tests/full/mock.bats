#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Drivers on mock devices, on mainline: each planted fault, each stock driver, and a review.
# shellcheck disable=SC2016,SC2154 # Perl and jq expand these; bats' run sets stderr

load ../lib/common
load ../lib/draft
load ../lib/mock
load ../lib/sandbox

# shellcheck disable=SC2034 # for lib/mock.bash
MOCK=(--kernel latest)
VERDICTS=$ROOT/tests/data/mock/verdicts

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "the demo driver passes each scenario" {
	demo_is_clean
}

@test "each planted fault is shown by its scenario" {
	faults_are_shown '^[^!]'
}

@test "stock drivers draw exactly the findings that were read, and at least 30 platform drivers run" {
	local tree files

	tree=$(kernel_tree latest)
	mapfile -t files < <(cd "$tree" && ls drivers/perf/*.c drivers/perf/*/*.c)
	perfvet_exits 1 mock --kernel latest --format json "${files[@]}"
	diff <(grep -v '^#' "$VERDICTS" | cut -d '|' -f 2-4 | sort) <(jq -r '.findings[] |
		select(.severity != "note") | "\(.file | sub(".*/"; ""))|\(.symbol)|\(.key | sub("[|].*"; ""))"' \
		<<<"$output" | sort)
	(($(jq -r '.checked[].what' <<<"$output" | (cd "$tree" && xargs grep -l platform_driver) | wc -l) >= 30))
	json_holds 'all(.findings[]; .line > 0) and ([.checked[].what] | any(test("hisi_pcie")))'
}

@test "no error on stock drivers is an artefact, and nine warnings of ten are real" {
	local warnings

	warnings=$(grep -c '^[a-z]* warning|' "$VERDICTS")
	run -1 grep '^artefact error|' "$VERDICTS"
	(($(grep -c '^real warning|' "$VERDICTS") * 10 >= warnings * 9))
}

@test "ten fresh runs give the same findings" {
	local run

	plant early
	for run in {1..10}; do
		# A comment makes it another module; a slower host must change nothing either.
		echo "/* $run $RANDOM */" >>early.c
		cp "$(kernel_tree latest)/drivers/perf/thunderx2_pmu.c" . && echo "/* $run $RANDOM */" >>thunderx2_pmu.c
		perfvet_exits 1 mock --kernel latest -j $((run % 3 + 1)) --format json early.c thunderx2_pmu.c
		jq -S '[(.findings[] | del(.detail)), .checked, .unchecked, .not_applicable]' <<<"$output" >"$run.json"
		cmp 1.json "$run.json"
	done
}

@test "a crash spoils no later scenario, and the command of a finding repeats it" {
	local command

	plant bound
	perl -0pi -e 's/\tdemo->cpu = target;\n//' bound.c
	perfvet_exits 1 mock --kernel latest --format json --out out bound.c
	json_holds '[.findings[].rule] == ["mock-splat", "mock-hotplug"] and .unchecked == []'
	json_holds '.findings[0] | (.source | contains("demo->codes[source]")) and
		(.detail | contains("open demo/config=0x3/") and contains("index 3 is out of range"))'
	grep -q UBSAN out/logs/mock-bound.log
	read -ra command < <(jq -r '.findings[1].detail' <<<"$output" | sed -n 's/^To repeat it: perfvet //p')
	perfvet_exits 1 "${command[@]}" --format json
	json_holds '[.findings[].rule] == ["mock-hotplug"]'
}

@test "a helper stands for each driver that uses it, and a kernel that fails leaves them unchecked" {
	private_cache
	fake_tool make 'exit 1'
	perfvet_exits 2 mock --format json drivers/perf/hisilicon/hisi_uncore_pmu.c
	json_holds '[.unchecked[].what | sub(".*/"; "")] |
		index("hisi_uncore_l3c_pmu.c") and index("hisi_uncore_ddrc_pmu.c") and
		(index("hisi_pcie_pmu.c") | not)'
}

# Starts a series whose first patch adds the demo driver.
add_demo() {
	draft_begin "$(kernel_tree latest)" "$BATS_TEST_TMPDIR"
	draft_append drivers/perf/demo_pmu.c <"$DEMO"
	echo 'obj-$(CONFIG_DEMO_PMU) += demo_pmu.o' | draft_append drivers/perf/Makefile
	draft_edit drivers/perf/Kconfig 's/^endmenu/config DEMO_PMU\n\ttristate "Demo PMU"\n\n$&/m'
	draft_commit 'Add a driver'
}

review() {
	perfvet_exits "$1" check --kernel latest --series "$SERIES" --skip layout,sparse,build,style --format json
}

@test "check blames the right patch, says a fault once, and tells of the static finding first" {
	add_demo
	draft_edit drivers/perf/demo_pmu.c 's/\tperf_pmu_migrate_context.*\n//'
	draft_commit 'Break hotplug'
	draft_append drivers/perf/demo_pmu.c <<<'/* harmless */'
	draft_commit 'Comment'
	review 1
	json_holds '[.findings[] | select(.status == "new" and .severity != "note") |
		[.rule, .introduced_by, (.message | endswith("(confirmed by running)"))]] ==
		[["hotplug-no-migrate", 2, true]]'
	json_holds 'any(.checked[]; .stage == "boot" and .what == "drivers/perf/demo_pmu.c")'
	[[ $stderr == *'found in patch 2'*'mock devices need a kernel'* ]]
	lacks "$stderr" 'building the kernel'
}

@test "a probe that fails shows what it read, and a description beside the series gives that" {
	add_demo
	draft_edit drivers/perf/demo_pmu.c \
		's/\tdemo->irq = plat/\tif (readl(demo->base + 0xfe0) != 0x41)\n\t\treturn -ENODEV;\n$&/'
	draft_commit 'Read the ID'
	review 2
	json_holds '.unchecked[0].why | contains("register 0xfe0 0") and contains("demo_pmu.device")'
	echo 'register 0xfe0 0x41' >"$SERIES/demo_pmu.device"
	review 0
}

@test "a driver that ran on the base and no longer probes is a finding" {
	draft_begin "$(kernel_tree latest)" "$BATS_TEST_TMPDIR"
	draft_edit drivers/perf/arm_dmc620_pmu.c 's/if \(IS_ERR\((dmc620_pmu->base)\)\)\n.*/if (!IS_ERR($1))\n\t\treturn -EIO;/'
	draft_commit 'Invert a test'
	review 1
	json_holds 'any(.findings[]; .rule == "mock-probe" and .severity == "error" and .introduced_by == 1)'
}

@test "a new driver is not blamed for what its helper does on the base" {
	local old=drivers/perf/hisilicon/hisi_uncore_cpa_pmu.c

	draft_begin "$(kernel_tree latest)" "$BATS_TEST_TMPDIR"
	sed 's/HISI0281/HISI0999/' "$DRAFT_BASE/$old" | draft_append "${old/cpa/new}"
	draft_commit 'Add one more'
	run --separate-stderr "$PERFVET" mock --kernel latest --series "$SERIES" --format json "${old/cpa/new}"
	json_holds '[.findings[] | select(.file | endswith("/hisi_uncore_pmu.c")) | .status] | unique == ["existing"]'
}

@test "a driver that does not compile is unchecked, with the compiler's words" {
	sed 's/demo->cpu = target/demo->owner = target/' "$DEMO" >typo.c
	perfvet_exits 2 mock --kernel latest --format json typo.c
	json_holds '.unchecked[0] | .cause == "build-failed" and (.why | test("typo.c:[0-9]+: .*owner"))'
}

@test "the guests run under Landlock too" {
	build_machine
	on_machine docker
	plant stays
	perfvet_exits 1 mock --kernel latest --sandbox --no-cache --scenario hotplug stays.c
	contains "$output" mock-hotplug
}

@test "drivers run on 6.1, whose modules cannot call far" {
	perfvet_exits 1 mock --kernel 6.1 --scenario groups --format json drivers/perf/marvell_cn10k_tad_pmu.c
	json_holds '[.findings[].rule] == ["mock-group"]'
}
