#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The bundled kernel series is fit to send, and survives a trip through git.

load ../lib/common
load ../lib/checkpatch

setup_file() {
	TREE=$(kernel_tree 6.12)
	export TREE PATCHES=$ROOT/kernel-patches/6.12
}

# Copies to $1 just the files that the series changes: git is slow on a whole kernel.
copy_touched_files() {
	mkdir "$1"
	sed -n 's|^--- a/||p' "$PATCHES"/*.patch | sort -u | while read -r file; do
		[[ ! -e $TREE/$file ]] || install -D -m 644 "$TREE/$file" "$1/$file"
	done
}

# Blob ids and line numbers move with Debian's point releases.
without_positions() {
	sed -e '/^index [0-9a-f]*\.\./d' -e '/^@@ /d' "$1"/series "$1"/*.patch
}

@test "every patch is clean under checkpatch --strict" {
	checkpatch_accepts "$TREE" "$PATCHES"
}

@test "checkpatch, run the same way, objects to a misformatted patch" {
	cd "$BATS_TEST_TMPDIR"
	sed 's/^+\tif (/+\tif(/' "$PATCHES"/0002-*.patch >bad.patch
	run -1 checkpatch "$TREE" bad.patch
	contains "$output" SPACING
}

@test "each series file lists every patch but the cover letter" {
	for folder in "$ROOT"/kernel-patches/*/; do
		cd "$folder"
		diff series <(printf '%s\n' *.patch | grep -vx 0000-cover-letter.patch)
	done
}

@test "a trip to a git branch and back changes nothing" {
	cd "$BATS_TEST_TMPDIR"
	copy_touched_files tree
	cp -R "$PATCHES" patches
	"$ROOT/ci/series" branch patches repo tree
	rm patches/*.patch
	"$ROOT/ci/series" export patches repo
	diff <(without_positions "$PATCHES") <(without_positions patches)
}
