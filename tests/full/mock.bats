#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Drivers on mock devices, on mainline: each planted fault, each stock driver, and a review.
# shellcheck disable=SC2016,SC2154 # Perl and jq expand these; bats' run sets stderr

load ../lib/common
load ../lib/draft
load ../lib/mock

# shellcheck disable=SC2034 # for lib/mock.bash
MOCK=(--kernel latest)

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "the demo driver passes each scenario" {
	demo_is_clean
}

@test "each planted fault is shown by its scenario" {
	faults_are_shown .
}
