#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Reports hold no local path, and a run leaves nothing in TMPDIR or in a partial clone.
# shellcheck disable=SC2154,SC2016 # bats' run sets stderr; the fakes have variables of their own

load ../lib/common
load ../lib/report
load ../lib/checkout

setup() {
	HERE="$BATS_TEST_TMPDIR/marker's marker"
	export PERFVET_CACHE=$BATS_TEST_TMPDIR/marker-cache
	private_git
	three_patches "$HERE/marker-linux"
}

# Fails if a report of "perfvet $2..." that exits with $1, saved or printed, has the marker.
nothing_leaks() {
	local out=$BATS_TEST_TMPDIR/out

	perfvet_exits "$@" --out "$out" --format mail
	lacks "$output" marker
	[ -s "$out/result.json" ]
	run ! grep -r -e marker -e "$BATS_TEST_TMPDIR" "$out"
	output=$(<"$out/result.json")
}

# Clones the checkout here with the filter $1, and enters the clone.
enter_partial_clone() {
	git config uploadpack.allowFilter true
	git clone -q --filter="$1" "file://$PWD" "../partial-$1"
	cd "../partial-$1" && git branch -q -u origin/main
}

git_state() {
	find .git -printf '%p %s %T@\n' | sort
}

@test "a checkout is named by its commit, but for the terminal" {
	cd drivers
	nothing_leaks 1 check --only pmu
	json_holds ".run | .base.description == \"commit $(git rev-parse --short=12 main)\" and
		.command == \"perfvet check --kernel . --only pmu\""
	perfvet_exits 1 check --only pmu
	contains "$output" "$HERE/marker-linux at"
}

@test "no path of a tree, tarball, series, contract, waiver file or config is in a report" {
	git format-patch -q -o ../v2 main
	(cd ../v2 && printf '%s\n' 000[12]* >series)
	git archive --prefix=linux/ -o ../linux.tar main
	mkdir ../marker-tree && git archive main | tar -x -C ../marker-tree
	echo 'errno-owned a.c f Unused.' >../waivers
	echo 'struct pmu { max-size 64 }' >../my.layout
	echo CONFIG_SMP=y >../.config
	cd "$BATS_TEST_TMPDIR"
	for dir in "$HERE" "${HERE##*/}"; do
		for kernel in marker-tree linux.tar; do
			nothing_leaks 1 check --only pmu --kernel "$dir/$kernel" --series "$dir/v2" \
				--waivers "$dir/waivers" --contracts "$dir/my.layout" --target "x86_64:$dir/.config"
			json_holds '(.run.command | contains("--series v2 ")) and .waivers[0].origin == "waivers:1"
				and .findings[0].file == "drivers/perf/demo.c"'
		done
	done
	perfvet_exits 1 report out --target "x86_64:$dir/.config" --format json
	json_holds '.unchecked == []'
	perfvet_exits 1 report out --target "x86_64:other/.config" --format json
	json_holds '.unchecked | length == 1'
}

@test "what a tool says of the cache and of its own folder is not in a report" {
	fake_tool spatch 'echo "cannot read $PWD/rule.cocci, nor -I/opt/marker/lib/x.h" >&2; exit 1'
	nothing_leaks 1 check --only pmu
	json_holds '.unchecked[0].why | contains("rule.cocci, nor -Ix.h")'
}

@test "a saved result with another machine's paths renders without them, and keeps a patch's text" {
	variant saved '.run.command = "perfvet check --kernel /home/marker/linux --series ../marker/v2" |
		.run.base.description = "/home/marker/linux" |
		.findings[1].source = "open(\"/mnt/a/b\");" |
		.findings[1].detail = "/home/marker/.cache/perfvet/store-1/slots/marker-1+steps/src/mm/slub.c:7" |
		.notes = ["See /home/marker, /sys/bus/cpu and https://example.org/a/b.",
			"Linux version 6.12.0 (marker@marker) #1"]'
	nothing_leaks 1 report saved.json
	json_holds '.notes[0] == "See ~, /sys/bus/cpu and https://example.org/a/b." and
		(.findings | any(.detail == "mm/slub.c:7" and .source == "open(\"/mnt/a/b\");"))'
}

@test "an interrupt leaves nothing in TMPDIR, and the next run clears the cache of it" {
	git format-patch -q -o ../v1 main
	# With one job, the parent of spatch is perfvet itself and not its second process.
	git config perfvet.option --only=pmu && git config --add perfvet.option --jobs=1
	mkdir ../tmp
	export TMPDIR=$HERE/tmp
	fake_tool spatch 'mktemp; kill -$SIGNAL $(cat "$BATS_TEST_TMPDIR/hook" 2>/dev/null) $PPID'
	for signal in TERM KILL; do
		SIGNAL=$signal run ! "$PERFVET" check --only pmu --jobs 1 --series ../v1
		((status > 128))
		SIGNAL=$signal run ! "$PERFVET" doctor
		((status > 128))
	done
	SIGNAL=KILL run -137 bash -c 'echo $$ >"$BATS_TEST_TMPDIR/hook"; exec "$PERFVET" hooks run b4' \
		<../v1/0001-Name-the-limit.patch
	[ -z "$(ls -A "$TMPDIR")" ]
	[ -n "$(ls -A "$PERFVET_CACHE"/store-*/tmp)" ]
	perfvet_exits 0 check --only sparse --series <(printf -- '--- /dev/null\n+++ b/README\n@@ -0,0 +1 @@\n+x\n')
	[ -z "$(ls -A "$PERFVET_CACHE"/store-*/tmp)" ]
}

@test "a partial clone is checked, and not written to" {
	for filter in blob:none tree:0; do
		enter_partial_clone $filter
		before=$(git_state)
		perfvet_exits 1 check --only pmu
		contains "$output" 'Patch 2/3: Refuse unknown events'
		[ "$(git_state)" = "$before" ]
		cd ../marker-linux
	done
}

@test "a partial clone whose remote is away gets the command that completes it" {
	enter_partial_clone blob:none
	mv ../marker-linux ../away
	perfvet_exits 2 check --only pmu
	fix=$(sed -n 's/.*To complete it: //p' <<<"$stderr")
	mv ../away ../marker-linux
	eval "$fix"
	mv ../marker-linux ../away
	perfvet_exits 1 check --only pmu
}
