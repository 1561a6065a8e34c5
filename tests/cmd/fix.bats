#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# check --fix: the mechanical fixes, for the series' own findings alone.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/toy
load ../lib/mailbox

setup_file() {
	mailbox_setup_file
}

setup() {
	git clone -q -b bad "$REPO" "$BATS_TEST_TMPDIR/repo"
	cd "$BATS_TEST_TMPDIR/repo" || return
}

changed_lines() {
	grep '^[-+][^-+]' <<<"$output" | tr -s ' \t' ' '
}

@test "the series' finding is fixed, from the cache too, and the base's beside it is left" {
	driver_commit more 's|^ return 0;| if (event->cpu < 0)\n  return -ENOENT; /* new */\n&|'
	perfvet_exits 1 check --only pmu
	perfvet_exits 1 check --only pmu --fix --out ../out
	[ "$(changed_lines)" = $'- return -ENOENT; /* new */\n+ return -EINVAL; /* new */' ]
	grep -q errno-owned ../out/report.txt
	git apply <<<"$output" && git commit -qam fixed
	perfvet_exits 0 check --only pmu
}

@test "a waived finding is not fixed" {
	echo 'errno-owned drivers/perf/toy.c toy_init Meant.' >../waivers
	perfvet_exits 0 check --only pmu --series origin/master.. --fix --waivers ../waivers
	[ -z "$output" ]
	perfvet_exits 2 check --fix --format json
	contains "$stderr" 'drop --format'
}

@test "of a Coccinelle rule's patch mode, only the part for the series is taken" {
	cat >../old-call.cocci <<-'END'
		/// Use new_call().
		virtual report
		virtual patch

		@depends on patch@
		@@
		-old_call
		+new_call
		 (...)

		@r depends on report@
		position p;
		@@
		old_call@p(...)

		@script:python depends on report@
		p << r.p;
		@@
		coccilib.report.print_report(p[0], "WARNING: use new_call()")
	END
	driver_commit before 's|^#define.*|&\nvoid one(void)\n{\n old_call(1);\n}|'
	driver_commit after 's|^static struct pmu|void two(void)\n{\n old_call(2);\n}\n\n&|'
	perfvet_exits 1 check --only pmu --series HEAD~.. --cocci ../old-call.cocci --fix
	[ "$(changed_lines)" = $'- old_call(2);\n+ new_call(2);' ]
}
