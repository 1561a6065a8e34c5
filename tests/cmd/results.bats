#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What is done to saved results: waiving, merging and comparing.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/report

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# shard TARGET K/N [FILTER]: what a run on that target alone would have saved, in TARGET.json.
shard() {
	variant part "(.findings, .checked, .contracts, .structs, .boot) |=
		map(select(.target == null or .target == \"$1\")) | .run.targets = [\"$1\"] |
		.run.command = \"perfvet check --kernel 6.12 --series outgoing --target $1\" | ${3:-.}"
	"$PERFVET" report part.json --shard "$2" --format json >"$1.json" || [ -s "$1.json" ]
}

@test "a waiver silences the findings of its rule, file and symbol, and no others" {
	printf '\xef\xbb\xbf# comment\r\n\r\nerrno-owned\t"drivers/perf/demo.c"  demo_check Old tools want it.\r\n' >one
	echo 'layout-same-line include/linux/demo.h demo Measured: no loss.' >two
	echo 'layout-same-line include/linux/demo.h other Wrong symbol.' >near
	perfvet_exits 1 report "$REVIEW" --waivers one --waivers near
	perfvet_exits 0 report "$REVIEW" --waivers one --waivers <(cat two) --out out
	contains "$output" '2 waived'
	jq -e '.run.command | contains(" --waivers one --waivers ")' out/result.json
	jq -e '.findings | any(.waived == "Old tools want it.")' out/result.json
	jq -e '.runs[0].results == []' out/report.sarif
	perfvet_exits 0 report out
}

@test "a waiver is stale only if its file was checked" {
	printf '%s\n' 'errno-owned drivers/perf/demo.c gone Was there once.' \
		'errno-owned drivers/perf/other.c f Not looked at.' >waivers
	perfvet_exits 1 report "$REVIEW" --waivers waivers
	contains "$output" 'waivers:1: stale waiver of errno-owned for gone'
	contains "$output" 'waivers:2: unused waiver'
}

@test "a bad waiver is refused with its line" {
	while IFS='|' read -r waiver message; do
		printf '\n%s\n' "$waiver" >waivers
		perfvet_exits 2 report "$REVIEW" --waivers waivers
		contains "$stderr" "waivers:2: $message"
	done <<-'END'
		sparse a.c f|the waiver has no reason
		sparse "a.c f why|a waiver is RULE FILE SYMBOL REASON
		spares a.c f why|there is no rule 'spares'
		apply-failed a.c - why|apply-failed cannot be waived
	END
}

@test "merged shards equal one run" {
	unordered='walk(if type == "array" then sort else . end)'
	shard x86_64 1/2
	shard s390 2/2
	perfvet_exits 1 report "$REVIEW" --format json
	jq -S "$unordered" <<<"$output" >whole
	perfvet_exits 1 report x86_64.json s390.json --format json
	jq -S "$unordered" <<<"$output" | diff whole -
}

@test "merging keeps a shard's own twin findings" {
	shard x86_64 1/2 '.findings += [.findings[1]]'
	shard s390 2/2
	perfvet_exits 1 report s390.json x86_64.json --format json
	json_holds '[.findings[] | select(.rule == "errno-owned")] | length == 2'
}

@test "a finding on the compile-only targets of two shards stands once" {
	on() {
		echo ".run.added_targets = [\"$1\"] | .findings[] |= (.target //= \"$1\")"
	}
	shard x86_64 1/2 "$(on x86_64:allmodconfig)"
	shard s390 2/2 "$(on s390:allmodconfig)"
	perfvet_exits 1 report x86_64.json s390.json --format json
	json_holds '[.findings[] | select(.rule == "errno-owned").target] == ["x86_64:allmodconfig"]'
}

@test "a missing shard cannot pass, however the others are named" {
	shard x86_64 1/2 '.findings = []'
	shard s390 2/2 '.findings = []'
	perfvet_exits 2 report x86_64.json x86_64.json --out partial
	contains "$output" 'shard 2 of 2: its result is missing'
	perfvet_exits 2 report partial
	perfvet_exits 0 report partial s390.json --target s390
	perfvet_exits 2 report partial s390.json --target arm64
	perfvet_exits 2 report s390.json --shard 3/2
}

@test "a shard's gap goes only if another shard checked that very thing" {
	gap='{stage: "build", what: "drivers/perf/demo.c", why: "no config builds it"}'
	shard x86_64 1/2 '.findings = []'
	shard s390 2/2 ".findings = [] | .unchecked = [$gap]"
	perfvet_exits 0 report x86_64.json s390.json
	shard s390 2/2 ".findings = [] | .unchecked = [$gap | .target = \"s390\"]"
	perfvet_exits 2 report x86_64.json s390.json
}

@test "results of another series or base are not merged" {
	variant other '.run.series = "0"'
	perfvet_exits 2 report "$REVIEW" other.json
	contains "$stderr" 'other.json are of different series'
	variant other '.run.base.description = "linux-source-6.1"'
	perfvet_exits 2 report "$REVIEW" other.json
	contains "$stderr" 'different base kernels'
}

@test "compare tells what v2 fixed and added, whatever moved" {
	variant v2 '.findings[0].symbol = "other" | .findings[1] |= (.line = 99 | .introduced_by = 1)'
	perfvet_exits 1 compare "$REVIEW" v2.json --format json
	json_holds '[.fixed, .added, .remaining | map(.symbol)] == [["demo"], ["other"], ["demo_check"]]'
	variant v3 '.findings = []'
	perfvet_exits 0 compare "$REVIEW" v3.json
	contains "$output" '2 fixed, 0 added'
	variant worse '.findings[0].weight = 9'
	perfvet_exits 1 compare "$REVIEW" worse.json
}

@test "compare calls nothing fixed that v2 did not look for" {
	variant v2 '.findings = [] | .run.targets = ["s390"] |
		.unchecked = [{stage: "pmu", what: "spatch", why: "missing"}]'
	perfvet_exits 2 compare "$REVIEW" v2.json
	contains "$output" '0 fixed, 2 unknown'
}
