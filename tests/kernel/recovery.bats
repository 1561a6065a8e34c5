#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Nothing is lost and nothing is stale: "perfvet check" with the real tools on a made-up
# driver, interrupted, starved, damaged and run twice at once.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/toy

setup_file() {
	export TREE=$BATS_FILE_TMPDIR/tree SERIES=$BATS_FILE_TMPDIR/series
	export REFERENCE=$BATS_FILE_TMPDIR/reference
	toy_tree "$TREE"
	cd "$TREE" || return
	mkdir -p drivers/perf
	cp -r "$ROOT/tests/data/pmu/tree/include" .
	cp "$ROOT/tests/data/cache/toy_pmu.c" drivers/perf
	git init -q -b master
	git add .
	git commit -qm base
	git checkout -q -t -b work
	sed -i 's/-EINVAL/-ENOENT/' drivers/perf/toy_pmu.c
	git commit -qam 'wrong errno'
	git format-patch -q -o "$SERIES" master
	git checkout -q master
	PERFVET_CACHE=$BATS_FILE_TMPDIR/cache "$PERFVET" check --series "$SERIES" --only pmu \
		--format json >"$REFERENCE" || true
}

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
	CHECK=("$PERFVET" check --kernel "$TREE" --series "$SERIES" --only pmu --format json)
}

teardown() {
	if [[ -s sleeper ]] && is_running "$(<sleeper)"; then
		kill "$(<sleeper)"
	fi
}

is_running() {
	[[ $(ps -o stat= -p "$1") == [^Z]* ]]
}

is_reference() {
	diff <(jq 'del(.run)' "$REFERENCE") <(jq 'del(.run)' "$1")
}

next_run_is_right() {
	perfvet_exits 1 "${CHECK[@]:1}"
	is_reference <(echo "$output")
}

# Starts a run, as $run_pid, and returns once a grandchild of it hangs.
start_hanging_run() {
	local path=$PATH tries

	fake_tool spatch "sleep 300 & echo \$! >$PWD/sleeper; wait"
	env --default-signal=INT "${CHECK[@]}" >/dev/null 3>&- &
	run_pid=$!
	PATH=$path
	for ((tries = 0; tries < 600; tries++)); do
		[[ ! -s sleeper ]] || return 0
		sleep 0.1
	done
	return 1
}

# Runs the check with a spatch that counts its calls, and prints the count.
count_spatch() {
	: >calls
	"${CHECK[@]}" >result || true
	wc -l <calls
}

@test "the reference run blames the patch" {
	output=$(<"$REFERENCE")
	json_holds '[.findings[] | select(.status == "new") | [.rule, .introduced_by]] ==
		[["errno-owned", 1]] and .unchecked == []'
}

@test "Ctrl-C leaves no child running, and the next run is right" {
	start_hanging_run
	kill -INT "$run_pid"
	wait "$run_pid" || [[ $? == 130 ]]
	run ! is_running "$(<sleeper)"
	next_run_is_right
}

@test "after kill -9, the next run ends the orphans and is right" {
	start_hanging_run
	kill -KILL "$run_pid"
	wait "$run_pid" || true
	is_running "$(<sleeper)"
	next_run_is_right
	run ! is_running "$(<sleeper)"
}

@test "kill -9 at any moment leaves a cache that gives the right result" {
	local delay

	for delay in 0.01 0.02 0.03 0.04 0.05 0.07 0.1 0.15 0.2 0.3 0.5; do
		timeout --foreground -s KILL $delay "${CHECK[@]}" >/dev/null 3>&- || true
	done
	next_run_is_right
	[[ -z $(ls "$PERFVET_CACHE"/store-*/tmp) ]]
}

@test "with every file of the cache overwritten, or cut short, the next run is right" {
	next_run_is_right
	find "$PERFVET_CACHE" -type f -exec sed -i 'y/EN0123/NE1230/' {} +
	next_run_is_right
	find "$PERFVET_CACHE" -type f -exec truncate -s '<20' {} +
	next_run_is_right
}

@test "a full disk gives exit 2 or the right result, and the next run is right" {
	mkdir disk
	# The disk is a small tmpfs, on which each run finds a little more room.
	# shellcheck disable=SC2016 # for the inner shell
	PERFVET_CACHE=$PWD/disk/cache TMPDIR=$PWD/disk "$ROOT/tests/lib/with-mount" \
		'-t tmpfs -o size=8m' tmpfs "$PWD/disk" bash -c '
		for room in 0 4 8 12 16 20 24 28 32 36 40 48 56 64 80 96 128 192; do
			cat /dev/zero >>disk/ballast 2>/dev/null
			truncate -s -${room}K disk/ballast
			"$@" >out.$room 2>said.$room
			echo $? >status.$room
		done
		rm disk/ballast
		"$@" >result || true' - "${CHECK[@]}"
	for status in status.*; do
		cat "${status/status/said}"
		# If only spatch found no room, the walker's finding still fails the run.
		[[ $(<"$status") == 2 ]] || is_reference "${status/status/out}" ||
			jq -e --slurpfile right "$REFERENCE" '.findings == $right[0].findings and
				any(.unchecked[]; .cause == "tool-failed")' "${status/status/out}"
	done
	grep -q 'No space left on device' said.0
	is_reference result
}

@test "runs at once, of the same series and another, share a cache and are each right" {
	local first second

	"${CHECK[@]}" >first 3>&- &
	first=$!
	"${CHECK[@]}" >second 3>&- &
	second=$!
	toy_check 0 --kernel "$TREE" --series none
	wait $first || [[ $? == 1 ]]
	wait $second || [[ $? == 1 ]]
	is_reference first
	is_reference second
}

@test "a tree on a read-only mount works, as a checkout and as a folder" {
	"$ROOT/tests/lib/with-mount" '-o bind,ro' "$TREE" "$TREE" "${CHECK[@]}" >result || [[ $? == 1 ]]
	is_reference result
	mkdir folder
	git -C "$TREE" archive master | tar -xC folder
	"$ROOT/tests/lib/with-mount" '-o bind,ro' "$PWD/folder" "$TREE" "${CHECK[@]}" >result ||
		[[ $? == 1 ]]
	is_reference result
}

@test "a changed tool or rule is run again, and an unchanged one is not" {
	mkdir data
	cp -r "$ROOT"/{ci,cocci,layouts} data
	export PERFVET_DATA=$PWD/data
	fake_tool spatch "echo >>$PWD/calls; exec $(command -v spatch) \"\$@\""
	(($(count_spatch) > 0))
	(($(count_spatch) == 0))
	is_reference result
	echo '# a new release' >>fakes/spatch
	(($(count_spatch) > 0))
	is_reference result
	echo '// edited' >>data/cocci/pmu/errno-owned.cocci
	(($(count_spatch) > 0))
}

@test "an edit to a plain folder shows in the next run, although its size and time are as before" {
	mkdir folder
	git -C "$TREE" archive master | tar -xC folder
	toy_check 0 --kernel folder --series none
	json_holds 'all(.findings[]; .rule != "errno-owned")'
	cp -p folder/drivers/perf/toy_pmu.c before
	sed 's/-EINVAL/-ENOENT/' before >folder/drivers/perf/toy_pmu.c
	touch -r before folder/drivers/perf/toy_pmu.c
	toy_check 0 --kernel folder --series none
	json_holds 'any(.findings[]; .rule == "errno-owned")'
}
