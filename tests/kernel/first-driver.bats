#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# A newcomer's uncore driver on 6.12: three typical mistakes, then the fixes that the report gives.

load ../lib/common
load ../lib/draft
load ../lib/report

DRIVER=drivers/perf/acme_l3_pmu.c

draft_driver() {
	draft_begin "$(kernel_tree 6.12)" "$BATS_FILE_TMPDIR/$1"
	draft_new_driver
	draft_new_binding
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	draft_driver v1
	draft_commit 'perf: Add the Acme L3 cache PMU'
	draft_driver v2
	draft_edit $DRIVER 's/(event->cpu < 0\)\s+return) -ENOENT/$1 -EINVAL/'
	draft_edit $DRIVER 's/\tl3->cpu = target;/\tperf_pmu_migrate_context(&l3->pmu, cpu, target);\n$&/'
	draft_edit $DRIVER 's/void \*base/void __iomem *base/'
	draft_commit 'perf: Add the Acme L3 cache PMU'
	for version in v1 v2; do
		"$PERFVET" check --kernel 6.12 --series $version/series --skip boot --out $version/out || true
	done
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
}

@test "the draft fails for its three mistakes alone, and the report names each fix" {
	perfvet_exits 1 report v1/out --format json
	json_holds '[.findings[] | select(.status == "new" and .severity != "note") | .rule] | unique ==
		["errno-owned", "hotplug-no-migrate", "sparse"]'
	matches_schema v1/out/result.json
	for fix in -EINVAL perf_pmu_migrate_context __iomem; do
		contains "$(cat v1/out/report.txt)" "$fix"
	done
}

@test "the reply quotes the faulty lines, and git send-email accepts it" {
	contains "$(cat v1/out/mail/0001.eml)" $'event->cpu < 0)\n> +\t\treturn -ENOENT;\n\n'
	private_git
	send_email v1/out/mail/0001.eml
}

@test "with the fixes it passes, and compare says that they are fixed" {
	perfvet_exits 0 report v2/out
	perfvet_exits 0 compare v1/out/result.json v2/out/result.json --format json
	json_holds '(.fixed | map(.rule) | unique | length) == 3 and (.remaining + .added | all(.severity == "note"))'
}

@test "its review in two shards, merged, equals one run on both targets" {
	core='{verdict, findings, patches, unchecked, not_applicable, contracts, structs, pmus, checked} |
		del(.findings[].hunk) | walk(if type == "array" then sort else . end)'
	check=(check --kernel 6.12 --series v1/series --skip boot)
	perfvet_exits 1 "${check[@]}" --target x86_64 --shard 1/2 --out one
	perfvet_exits 1 "${check[@]}" --target i386 --shard 2/2 --out two
	perfvet_exits 1 "${check[@]}" --target x86_64 --target i386 --out both
	perfvet_exits 1 report one two --out merged
	diff <(jq -S "$core" both/result.json) <(jq -S "$core" merged/result.json)
}
