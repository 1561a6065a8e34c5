# SPDX-License-Identifier: GPL-2.0-only
# The kernel's checkpatch, as the bundled series must pass it.

# usage: checkpatch TREE PATCH...
checkpatch() {
	# In a git checkout it would take a tracked patch for a source file.
	(cd "$BATS_TEST_TMPDIR" &&
		perl "$1/scripts/checkpatch.pl" --root="$1" --strict --no-signoff --show-types "${@:2}")
}

# usage: checkpatch_accepts TREE FOLDER
checkpatch_accepts() {
	local patches=("$2"/*.patch)

	run -0 checkpatch "$1" "${patches[@]}"
	(($(grep -c 'no obvious style problems' <<<"${output:?}") == ${#patches[@]}))
}
