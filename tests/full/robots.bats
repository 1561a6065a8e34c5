#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The slower checks of the build robots.

load ../lib/common
load ../lib/draft

BINDING=Documentation/devicetree/bindings/perf/acme,l3-pmu.yaml

# Debian 12's dtschema is new enough for Linux 6.1. With a newer one, BINDINGS_KERNEL may name another.
@test "with dt_binding_check a valid binding passes, and a bad schema or example is blamed on its patch" {
	kernel=${BINDINGS_KERNEL:-6.1}
	draft_begin "$(kernel_tree "$kernel")" "$BATS_TEST_TMPDIR"
	draft_new_binding
	draft_commit "binding"
	draft_edit $BINDING 's/ +reg = <.*\n//'
	draft_commit "example"
	draft_edit $BINDING 's/maxItems: 1/maxItem: 1/'
	draft_commit "schema"
	perfvet_exits 1 check --kernel "$kernel" --series "$SERIES" --only style --format json
	json_holds '.unchecked == [] and (.checked | any(.what | endswith("dt_binding_check")))'
	json_holds '[.findings[] | select(.rule == "binding")] | all(.introduced_by > 1) and
		any(.introduced_by == 2 and (.message | test("in the example.*reg.*required"))) and
		any(.introduced_by == 3 and (.message | contains("properties:reg")))'
}

@test "a header of perf that breaks another architecture's driver is blamed; without that compiler, it is named" {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	draft_edit include/linux/perf_event.h 's/^extern int perf_pmu_register/extern int armv8pmu_start;\n$&/m'
	draft_commit clash
	perfvet_exits 1 check --series "$SERIES" --only build --format json
	json_holds '[.findings[] | select(.status == "new")] | length > 0 and
		all(.file == "drivers/perf/arm_pmuv3.c" and .rule == "build-error" and .target == "arm64:allmodconfig")'
	json_holds '.run.added_targets | all(startswith("powerpc") | not)'
	hide_tool aarch64-linux-gnu-gcc
	perfvet_exits 0 check --series "$SERIES" --only build --format json
	json_holds '.not_applicable | any(.cause == "no-tool" and .what == "drivers/perf/arm_pmuv3.c")'
}
