#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# A file that is endless, or far larger than any of its kind, is refused by name.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/toy
load ../lib/report

setup_file() {
	toy_setup_file
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	truncate -s 17M large
}

# refuses TEXT ARGUMENT...
refuses() {
	perfvet_exits 2 "${@:2}"
	contains "$stderr" "$1"
}

@test "an endless or oversized result, waiver file or contract is refused" {
	refuses '/dev/zero is over the limit of 128 MiB for a result' report /dev/zero
	refuses 'over the limit of 128 MiB' compare "$REVIEW" <(yes)
	for file in /dev/zero large; do
		refuses "$file is over the limit of 16 MiB for a waiver file" report "$REVIEW" --waivers $file
		refuses "$file is over the limit of 16 MiB for a contract" layout "$PERFVET" --contracts $file
		refuses "$file is over the limit of 16 MiB for a contract" \
			check --kernel "$TREE" --series "$OUT" --only layout --contracts $file
	done
}

@test "so is a config, a manifest or a list of patches" {
	refuses 'for a config' boot large --config /dev/zero
	refuses 'for a config' check --kernel "$TREE" --series "$OUT" --only pmu --target x86_64:large
	cp -r "$OUT" patches && ln -s /dev/zero patches/manifest
	refuses 'for a manifest' check --kernel "$TREE" --series patches --only pmu
	rm patches/manifest && mv large patches/series
	refuses 'for a list of patches' check --kernel "$TREE" --series patches --only pmu
}

@test "a pipe is read to its end, up to the very limit" {
	perfvet_exits 1 report <(cat "$REVIEW") --waivers <(yes '# a comment, of thirty-two bytes' | head -c 16M)
}
