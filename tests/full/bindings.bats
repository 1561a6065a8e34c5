#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The real dt_binding_check. Debian 12's dtschema is new enough for Linux 6.1.

load ../lib/common
load ../lib/draft

BINDING=Documentation/devicetree/bindings/perf/acme,l3-pmu.yaml

@test "a valid binding passes, and a bad schema or example is blamed on its patch" {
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
