#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The CI templates' own scripts, with the variables that each service sets.

load ../lib/common
load ../lib/report
load ../lib/checkout

setup() {
	export PERFVET_CACHE=$BATS_FILE_TMPDIR/cache PERFVET_FLAGS='--only pmu'
	private_git
	three_patches "$BATS_TEST_TMPDIR/origin"
	PATH=$(dirname "$PERFVET"):$PATH
	# shellcheck disable=SC2016 # the fake's own variables
	fake_tool make 'echo "$* at $(git -C "$BATS_TEST_TMPDIR/linux" rev-parse HEAD)" >>"$BATS_TEST_TMPDIR/made"'
}

# run_script TEMPLATE FILTER: runs what the jq filter picks from the template.
run_script() {
	local script

	script=$(/usr/bin/python3 -c 'import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)' \
		<"$ROOT/ci/templates/$1.yml" | jq -er "$2") && bash -eo pipefail -c "$script"
}

# Commits $1 changes that are not perf's.
upstream_work() {
	local i

	for ((i = 0; i < $1; i++)); do
		echo "$i" >>"upstream-$1" && git add "upstream-$1" && git commit -q -m "upstream $i"
	done
}

# "Update branch", after a side branch and more commits than a first fetch gets.
update_branch() {
	git checkout -q -b side main && upstream_work 2
	git checkout -q main && upstream_work 20
	git merge -q --no-edit side
	git checkout -q topic && git merge -q --no-edit main
	git checkout -q main && upstream_work 1
	git checkout -q topic
}

# Clones the tip of "topic" alone, as both services do, and enters the clone. Sets $BASE.
runner_checkout() {
	export BASE=$1
	git clone -q --depth 1 -b topic "file://$PWD" ../linux
	cd ../linux || return
}

# Leaves the workspace as the job's checkouts do, and runs its steps up to the check.
github_prepare() {
	runner_checkout "$(git rev-parse main)"
	cd ..
	mkdir -p perfvet/build && ln -s "$PERFVET" perfvet/build/perfvet && ln -s "$ROOT/ci" perfvet/ci
	TARGET=x86_64 run_script github-actions \
		'.jobs.check.steps[] | select(.name | IN("Fetch the base", "Install perfvet")) | "(\(.run))"'
}

github_shard() {
	TARGET=$1 SHARD_INDEX=$2 SHARD_COUNT=2 \
		run_script github-actions '.jobs.check.steps[] | select(.name == "Check").run'
}

github_merge() {
	run_script github-actions '.jobs.report.steps[] | select(.name == "Merge").run'
}

gitlab_shard() {
	TARGET=$1 CI_NODE_INDEX=$2 CI_NODE_TOTAL=2 CI_MERGE_REQUEST_DIFF_BASE_SHA=$BASE PERFVET_SOURCE=$ROOT \
		run_script gitlab-ci '."perfvet-check".script[]'
}

gitlab_merge() {
	PERFVET_SOURCE=$ROOT run_script gitlab-ci '."perfvet-report".script[]'
}

@test "GitHub: the last job fails for a faulty series, and writes the review" {
	github_prepare
	contains "$(cat made)" "setup install KERNEL=$PWD/linux TARGETS=x86_64 at $BASE"
	run -2 github_merge
	github_shard x86_64 0
	github_shard i386 1
	run -1 github_merge
	grep -q errno-owned review/mail/0002.eml
}

@test "GitHub: after the base was merged in, the series is still the author's commits" {
	update_branch
	mend_driver
	merged=$(git merge-base main topic)
	github_prepare
	github_shard x86_64 0
	output=$(<shards/1/result.json)
	json_holds "(.patches | length) == 4 and .verdict == \"pass\" and .run.base.commit == \"$merged\""
}

@test "GitLab: after the base was merged in, the series is still the author's commits" {
	update_branch
	runner_checkout "$(git merge-base main topic)"
	gitlab_shard x86_64 1
	contains "$(cat ../made)" "setup install KERNEL=$PWD TARGETS=x86_64 at $BASE"
	output=$(<.perfvet/shards/1/result.json)
	json_holds '(.patches | length) == 3 and [.findings[].introduced_by] == [2]'
}

@test "fetch-range leaves the history that is older than the branch" {
	git checkout -q main
	GIT_COMMITTER_DATE=2020-01-01T00:00:00 upstream_work 20
	upstream_work 1
	git rebase -q main topic
	runner_checkout "$(git rev-parse main)"
	"$ROOT/ci/templates/fetch-range" "$BASE" HEAD
	[[ $(git rev-list --count "$BASE..HEAD") == 3 && -s .git/shallow ]]
}

@test "GitLab: a clean series passes only with every shard" {
	mend_driver
	runner_checkout "$(git rev-parse main)"
	# Where the template has it: inside the checkout.
	PERFVET_CACHE=$PWD/.perfvet/cache gitlab_shard x86_64 1
	run -2 gitlab_merge
	contains "$output" 'shard 2 of 2'
	gitlab_shard i386 2
	run -0 gitlab_merge
	xmllint --noout review/junit.xml
}

@test "GitLab: a branch cannot bring results of its own" {
	mkdir -p .perfvet/shards/1 && cp "$REVIEW" .perfvet/shards/1/result.json
	git add .perfvet && git commit -q -m results
	runner_checkout "$(git rev-parse main)"
	run -2 gitlab_shard x86_64 1
	contains "$output" 'has files in .perfvet'
}
