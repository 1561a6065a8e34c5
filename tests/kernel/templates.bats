#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The CI templates' own check and merge scripts, with the variables that each service sets.

load ../lib/common
load ../lib/report
load ../lib/checkout

setup() {
	export PERFVET_CACHE=$BATS_FILE_TMPDIR/cache PERFVET_FLAGS='--only pmu'
	private_git
	three_patches "$BATS_TEST_TMPDIR/linux"
	PATH=$(dirname "$PERFVET"):$PATH
}

# run_script TEMPLATE FILTER: runs what the jq filter picks from the template.
run_script() {
	local script

	script=$(/usr/bin/python3 -c 'import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)' \
		<"$ROOT/ci/templates/$1.yml" | jq -er "$2") && bash -eo pipefail -c "$script"
}

github_shard() {
	TARGET=$1 SHARD_INDEX=$2 SHARD_COUNT=2 COMMITS=$3 \
		run_script github-actions '.jobs.check.steps[] | select(.name == "Check").run'
}

github_merge() {
	run_script github-actions '.jobs.report.steps[] | select(.name == "Merge").run'
}

gitlab_shard() {
	TARGET=$1 CI_NODE_INDEX=$2 CI_NODE_TOTAL=2 CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse main) \
		run_script gitlab-ci '."perfvet-check".script[]'
}

gitlab_merge() {
	run_script gitlab-ci '."perfvet-report".script[]'
}

@test "GitHub: the last job fails for a faulty series, and writes the review" {
	cd ..
	mkdir -p perfvet/build && ln -s "$PERFVET" perfvet/build/perfvet
	run -2 github_merge
	github_shard x86_64 0 3
	github_shard i386 1 3
	run -1 github_merge
	grep -q errno-owned review/mail/0002.eml
}

@test "GitLab: a clean series passes only with every shard" {
	mend_driver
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
	run -2 gitlab_shard x86_64 1
	contains "$output" 'has files in .perfvet'
}
