#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The hooks under real git, and called as b4 and nipa call them, on three dependent patches.
# shellcheck disable=SC2154,SC2030,SC2031 # bats' run sets stderr; each test is a subshell

load ../lib/common
load ../lib/report
load ../lib/checkout

setup() {
	export PERFVET_CACHE=$BATS_FILE_TMPDIR/cache
	rm -rf "$PERFVET_CACHE/store-1/results/hooks"
	private_git
	three_patches "$BATS_TEST_TMPDIR/the kernel"
	git config perfvet.option --only=pmu
	"$PERFVET" hooks install
}

# Makes $PERFVET a wrapper that adds a line to ../checks for each check that it runs.
count_checks() {
	fake_tool counted "[ \"\$1\" != check ] || echo >>'$BATS_TEST_TMPDIR/checks'
		exec '$PERFVET' \"\$@\""
	PERFVET=counted
}

# nipa_test KIND RESULTS: runs a check folder in the tree as it is, with its summary in RESULTS.
nipa_test() {
	local folder=$ROOT/ci/nipa/$1/perfvet

	mkdir -p "$2/perfvet"
	RESULTS_DIR=$2/perfvet BRANCH_BASE=main DESC_FD=7 \
		"$folder/$(jq -r '.run[0]' "$folder/info.json")" 7>"$2/desc"
}

@test "install overwrites no hook, and uninstall removes only its own" {
	perfvet_exits 0 hooks install
	echo 'echo mine' >>.git/hooks/pre-push
	mine=$(cat .git/hooks/pre-push)
	rm .git/hooks/sendemail-validate
	perfvet_exits 2 hooks install
	contains "$stderr" 'pre-push exists and was left alone'
	[ -x .git/hooks/sendemail-validate ]
	perfvet_exits 0 hooks uninstall
	[ ! -e .git/hooks/sendemail-validate ]
	[ "$(cat .git/hooks/pre-push)" = "$mine" ]
}

@test "install follows core.hooksPath, and refuses a folder that is no checkout" {
	git config core.hooksPath elsewhere
	perfvet_exits 0 hooks install drivers
	[ -x elsewhere/pre-push ]
	perfvet_exits 2 hooks install ../nowhere
	contains "$stderr" 'run this in a kernel checkout'
}

@test "pre-push stops a faulty branch, and lets the mended one and a deletion through" {
	git init -q --bare ../remote
	git remote add origin ../remote
	run -1 git push origin topic
	contains "$output" 'cannot tell where refs/heads/topic starts'
	git push -q --no-verify origin main
	run -1 git push origin topic
	contains "$output" 'Patch 2/3: Refuse unknown events'
	run ! git -C ../remote rev-parse --verify -q topic
	mend_driver
	run -0 git push origin topic
	contains "$output" 'Verdict: pass'
	git push -q origin :topic
}

@test "sendemail-validate refuses the patch that is to blame, and passes the mended series" {
	git format-patch -q --cover-letter -o ../v1 main
	run ! send_email --force ../v1
	contains "$output" '0002-Refuse-unknown-events.patch: rejected by sendemail-validate'
	contains "$output" '[errno-owned]'
	mend_driver
	run -0 send_email main..topic
	[ "$(grep -c '^Dry-OK' <<<"$output")" = 4 ]
}

@test "sendemail-validate judges the files, when they were edited or are of another branch" {
	git format-patch -q -o ../v1 main
	sed -i '/^+/s/ENOENT/EINVAL/' ../v1/0002-*
	run -0 send_email ../v1
	git format-patch -q -v2 -o ../v1 main
	git checkout -q main
	run ! send_email ../v1/v2-*
	contains "$output" 'v2-0002-Refuse-unknown-events.patch: rejected'
	contains "$output" '[errno-owned]'
}

@test "sendemail-validate checks a diff without git's headers, and lets a reply through" {
	git checkout -q topic~2 --detach
	{ printf 'Subject: [PATCH] Refuse\n\n' && git diff HEAD topic~1 | tail -n +3; } >../plain.patch
	perfvet_exits 1 hooks run sendemail-validate ../plain.patch
	contains "$stderr" '[errno-owned]'
	sed -i '1s/: /: Re: /' ../plain.patch
	perfvet_exits 0 hooks run sendemail-validate ../plain.patch
}

@test "b4 gets silence for a pass and ERROR: for the faulty patch, from one check" {
	git format-patch -q -o ../v1 main
	count_checks
	for patch in 1 3; do
		run -0 "$ROOT/ci/hooks/b4" < <(tail -n +2 ../v1/000$patch-*)
		[ -z "$output" ]
	done
	run -1 --separate-stderr "$ROOT/ci/hooks/b4" < <(tail -n +2 ../v1/0002-*)
	[[ $output == 'ERROR: drivers/perf/demo.c:'*'[errno-owned]' && -z $stderr ]]
	[ "$(wc -l <../checks)" = 1 ]
}

@test "a saved answer does not outlast a change to the waivers" {
	git format-patch -q -o ../v1 main
	echo 'errno-owned drivers/perf/demo.c demo_event_init For now.' >../waivers
	git config --add perfvet.option --waivers=../waivers
	perfvet_exits 0 hooks run b4 <../v1/0002-Refuse-unknown-events.patch
	: >../waivers
	perfvet_exits 1 hooks run b4 <../v1/0002-Refuse-unknown-events.patch
}

@test "a number in a patch's title does not make it a cover letter" {
	git reset -q --hard HEAD^ && git commit -q --amend -m 'perf: Mask OFFCORE_RSP_[0/1]'
	perfvet_exits 1 hooks run b4 < <(git format-patch -1 --stdout)
}

@test "b4 hears of a missing tool as a failure" {
	hide_tool spatch
	PERFVET_CACHE=$BATS_TEST_TMPDIR/cache perfvet_exits 2 hooks run b4 < <(git format-patch -1 --stdout)
	[[ $output == 'ERROR: unchecked: '*spatch* ]]
}

@test "nipa's patch test answers for each patch from the series test's one check" {
	results=$BATS_TEST_TMPDIR/results
	fake_tool perfvet "shift 2; hook=\$1; shift; PERFVET=counted exec '$ROOT/ci/hooks/'\$hook \"\$@\""
	count_checks
	unset PERFVET
	run -1 nipa_test series "$results"
	for step in 2:0 1:1 0:0; do
		git checkout -q "topic~${step%:*}" --detach
		run "-${step#*:}" nipa_test patch "$results/${step%:*}"
	done
	[ "$(cat "$results"/{2,1,0}/desc)" = $'no new findings\n1 error\nno new findings' ]
	[ "$(wc -l <../checks)" = 1 ]
}

@test "nipa's patch test works without the series test" {
	git checkout -q topic~1 --detach
	run -1 nipa_test patch "$BATS_TEST_TMPDIR/results/2"
	contains "$output" '[errno-owned]'
}

@test "a hook fetches nothing into a partial clone" {
	git config uploadpack.allowFilter true
	git clone -q --filter=blob:none "file://$PWD" ../partial
	git format-patch -q -o ../v1 main
	cd ../partial && git config perfvet.option --only=pmu
	before=$(find .git -type f | sort)
	perfvet_exits 1 hooks run sendemail-validate ../v1/0002-*
	contains "$stderr" '[errno-owned]'
	[ "$(find .git -type f | sort)" = "$before" ]
}
