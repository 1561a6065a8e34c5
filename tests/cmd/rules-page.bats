#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only

load ../lib/common

@test "docs/rules.md is what the rule table says; 'make docs' writes it" {
	perfvet_exits 0 explain --markdown
	diff -u "$ROOT/docs/rules.md" - <<<"$output"
}

@test "event_init.cocci holds the three rules as they are; 'make docs' writes it" {
	"$ROOT/ci/gather-rules" | diff -u "$ROOT/cocci/pmu/event_init.cocci" -
}
