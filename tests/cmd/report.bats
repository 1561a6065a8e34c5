#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The renderers, from a saved result.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/report

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	private_git
}

@test "text gives each new finding its patch, place, source and fix, and only counts the base's" {
	perfvet_exits 1 report "$REVIEW"
	contains "$output" $'Patch 2/3: perf/demo: Add the driver\ndrivers/perf/demo.c:41: error: -ENOENT'
	contains "$output" $'   41 | \t\treturn -ENOENT;'
	contains "$output" 'fix: Return -EINVAL.'
	[ "${lines[0]}" = 'Patch 1/3: perf: Count retries' ]
	lacks "$output" holds
	lacks "$output" 'Not applicable'
	contains "$output" 'pahole:   void *handler; /* 80 8 */'
	contains "$output" 'demo.c:60:5: fixed: symbol'
	contains "$output" 'brought by patch 2, fixed by patch 3'
	lacks "$output" old_function
	[ "${lines[-1]}" = 'Verdict: fail (2 errors; 1 fixed; 1 existing)' ]
	perfvet_exits 1 report -v "$REVIEW"
	[ "${lines[0]}" = 'Patch 1/3: perf: Count retries' ]
	contains "$output" $'x86_64     s390\n  demo (demo.layout)  fails      holds'
	contains "$output" 'in old_function, on s390, x86_64'
	contains "$output" '.event_init = demo_event_init'
}

@test "what is the same on several targets prints once" {
	# shellcheck disable=SC2016 # jq's variable
	variant both 'def twice: [.[0] | .target = ("arm64", "riscv")];
		.unchecked = ([{stage: "build", what: "a.c", why: "no config has it"}] | twice) |
		.contracts |= twice | .boot |= twice |
		.structs = ([{struct: "demo", changes: ["it grew"]}] | twice)'
	perfvet_exits 1 report -v both.json
	for text in 'a.c on arm64, riscv: no config' 'struct demo on arm64, riscv' \
		'struct demo changed on arm64, riscv'; do
		contains "$output" "$text"
	done
	[ "$(grep -c -e 'it grew' -e 'no config has it' -e 'pahole: .*muted' -e '^  pass ' <<<"$output")" = 4 ]
}

@test "colour needs a terminal, and NO_COLOR turns it off" {
	export TERM=xterm NO_COLOR=''
	run script -qec "'$PERFVET' report '$REVIEW' --out out" /dev/null
	contains "$output" $'\e[1;31merror\e[0m'
	lacks "$(cat out/report.txt)" $'\e'
	NO_COLOR=1 run script -qec "'$PERFVET' report '$REVIEW'" /dev/null
	contains "$output" 'error: -ENOENT'
	lacks "$output" $'\e'
}

@test "each patch with findings gets a reply that quotes its hunk down to the line" {
	mkdir -p out/mail && touch out/mail/notes.eml
	perfvet_exits 1 report "$REVIEW" --out out
	[ "$(cd out/mail && echo ./*)" = './0001.eml ./0002.eml ./notes.eml' ]
	mail=$(cat out/mail/0002.eml)
	contains "$mail" $'Subject: Re: [PATCH v2 2/3] perf/demo: Add the driver\nIn-Reply-To: <2@example.org>'
	contains "$mail" $'> @@ -31,2 +32,16 @@\n[...]\n'
	contains "$mail" $'> +\t\treturn -ENOENT;\n\n-ENOENT for an event'
	lacks "$mail" far_
	contains "$mail" $'base:   linux-source-6.12 6.12.1-1\nconfig: x86_64'
	contains "$mail" $'--kernel 6.12 \\\n    --series - --target x86_64 --target s390'
	run ! grep -E '^.{73}' out/review.eml
	run -0 send_email out/mail/0*.eml
	[ "$(grep -c '^Dry-OK' <<<"$output")" = 2 ]
	contains "$output" 'In-Reply-To: <2@example.org>'
}

@test "SARIF has the rule's help, and fingerprints that outlast line numbers and wording" {
	prints='[.runs[0].results[].partialFingerprints.primaryLocationLineHash | strings]'
	variant moved '.findings[] |= (.line += 7 | .message = "reworded")'
	variant twins '.findings += [.findings[1] | .line = 50]'
	perfvet_exits 1 report "$REVIEW" --format sarif
	# shellcheck disable=SC2016 # jq's variable
	json_holds '.version == "2.1.0" and (.runs[0] | .results[1] as $r |
		(.results | length) == 2 and $r.locations[0].physicalLocation.region.startLine == 41 and
		(.tool.driver.rules[$r.ruleIndex] | .id == "errno-owned" and (.help.text | contains("Fix"))))'
	before=$(jq -c "$prints" <<<"$output")
	perfvet_exits 1 report moved.json --format sarif
	json_holds "$prints == $before"
	perfvet_exits 1 report twins.json --format sarif
	json_holds "$prints | unique | length == 3"
}

@test "SARIF gives a file and a line to every result, a link error too" {
	variant link '.findings[0] |= (.rule = "build-error" | .file = null | .line = null) |
		.findings[1].line = null'
	perfvet_exits 1 report link.json --format sarif
	json_holds '[.runs[0].results[].locations[0].physicalLocation |
		"\(.artifactLocation.uri):\(.region.startLine)"] == ["Makefile:1", "drivers/perf/demo.c:1"]'
}

@test "JUnit has a failure for each new finding" {
	perfvet_exits 1 report "$REVIEW" --out out
	[ "$(xmllint --xpath 'concat(/*/@failures, count(//failure), /*/@tests = count(//testcase))' \
		out/junit.xml)" = 22true ]
}

@test "patchwork gets a check for each patch, and none passes after one that does not apply" {
	perfvet_exits 1 report "$REVIEW" --format patchwork --url https://ci.example.org/1
	json_holds 'map(.state) == ["fail", "fail", "success"] and
		all(.context == "perfvet" and .target_url == "https://ci.example.org/1")'
	variant broken '.findings = [.findings[1] | .rule = "apply-failed"]'
	perfvet_exits 1 report broken.json --format patchwork
	json_holds 'map(.state) == ["success", "fail", "fail"]'
}

@test "--patch answers for one patch, and the last answers for what no patch is blamed for" {
	perfvet_exits 0 report "$REVIEW" --patch 3 --format brief
	[ -z "$output" ]
	perfvet_exits 1 report "$REVIEW" --patch 2 --format brief
	[[ $output == 'ERROR: drivers/perf/demo.c:41: '*' [errno-owned]' && ${#lines[@]} == 1 ]]
	variant unblamed '.findings[1].introduced_by = null'
	perfvet_exits 1 report unblamed.json --patch 3
	perfvet_exits 2 report "$REVIEW" --patch 4
	contains "$stderr" 'there is no patch 4'
}

@test "what is unchecked looks like a pass in no format" {
	variant gap '.findings = [] | .unchecked = [{stage: "pmu", what: "a.c", why: "spatch timed out"}]'
	perfvet_exits 2 report gap.json --out out
	for file in report.txt report.html brief.txt; do
		grep -q 'a.c: spatch timed out' out/$file
	done
	grep -q 'The review is incomplete' out/review.eml
	grep -q '<error message="spatch timed out">spatch timed out<' out/junit.xml
	jq -e '.runs[0].invocations[0].executionSuccessful == false' out/report.sarif
	jq -e 'map(.state) == ["fail", "fail", "fail"]' out/patchwork.json
}

@test "text from a patch becomes no markup, header, recipient or terminal escape" {
	hostile_variant hostile
	perfvet_exits 1 report hostile.json -v --out out
	run ! env LC_ALL=C grep -rlP '[\x00-\x08\x0b-\x1f]|\xc2\x9b' out
	run ! grep '<script' out/report.html out/junit.xml
	xmllint --noout out/junit.xml
	jq -e '.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri |
		test("^[A-Za-z0-9/._~%-]+$")' out/report.sarif
	[ "$(grep -c '^From ' out/review.eml)" = 2 ]
	run -0 send_email out/mail/*.eml
	run ! grep -iE '^(RCPT TO|Bcc|Cc):.*evil' <<<"$output"
	[[ $(git mailinfo -k /dev/null /dev/null <out/mail/0001.eml) == *'\x0aBcc: evil'*é ]]
}

@test "a result renders to itself, with the keys of later releases, and matches its schema" {
	variant later '.later = {key: [1]}'
	perfvet_exits 1 report later.json --out first
	perfvet_exits 1 report first --out second
	diff -r first second
	jq -e '.later.key == [1]' second/result.json
	matches_schema second/result.json
	variant wrong '.findings[0].severity = "fatal"'
	run ! matches_schema wrong.json
}

@test "a damaged result or an unknown format is named" {
	head -c 300 "$REVIEW" >cut.json
	perfvet_exits 2 report cut.json
	contains "$stderr" 'cut.json: line'
	perfvet_exits 2 report "$REVIEW" --format pdf
	contains "$stderr" 'the formats are text, json, mail'
}

@test "explain gives harm, examples and fix, and suggests a rule for a misspelt one" {
	perfvet_exits 0 explain build-error
	[[ $output == *Harm:*bisect*Bad:*Good:*div64_u64*Fix:* ]]
	perfvet_exits 2 explain build_eror
	contains "$stderr" 'did you mean build-error'
}
