#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What "perfvet mock" answers before it needs a kernel. boot.bats runs the drivers.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/mock

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	fake_tool make 'exit 1'
}

@test "a driver that cannot run on a mock is not applicable, with its reason, and no pass" {
	perfvet_exits 2 mock --format json drivers/perf/{arm_dsu_pmu,arm_pmuv3,cxl_pmu}.c
	json_holds '.checked + .unchecked == [] and ([.not_applicable[].why] | sort == [
		"it drives the PMU of a CPU",
		"it is no part of a platform or PCI driver that registers a PMU",
		"its counters are behind system registers"])'
}

@test "a driver that only reaches a subsystem's PMU is no PMU driver" {
	perfvet_exits 2 mock --format json drivers/hwtracing/coresight/coresight-etm-perf.c
	json_holds '[.not_applicable[].what] == ["drivers/hwtracing/coresight/coresight-etm-perf.c"]'
}

@test "a description can take a driver out, with a reason" {
	printf '\xef\xbb\xbfskip all "it needs a clock" # for now\r\n' >demo_pmu.device
	perfvet_exits 2 mock --format json --device demo_pmu.device "$DEMO"
	json_holds '[.not_applicable[].why] == ["it needs a clock"]'
}

@test "a bad operand, scenario or description names itself and the fix" {
	perfvet_exits 2 mock drivers/perf/absent.c
	contains "$stderr" 'drivers/perf/absent.c is neither a file nor a path in linux-source-6.12'
	perfvet_exits 2 mock --scenario hotpulg "$DEMO"
	contains "$stderr" "there is no scenario 'hotpulg'; they are open, "
	printf '\nregister e00 1\n' >my.device
	perfvet_exits 2 mock --device my.device "$DEMO"
	contains "$stderr" "my.device:2: 'e00' is no number"
}
