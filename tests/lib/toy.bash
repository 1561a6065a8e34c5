# SPDX-License-Identifier: GPL-2.0-only
# A made-up kernel of a few files, and series for it. It needs no kbuild, and a
# series that touches only its Documentation/ runs no tool but git.
# shellcheck disable=SC2154 # bats' run sets output

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=tester GIT_AUTHOR_EMAIL=tester@example.org
export GIT_COMMITTER_NAME=tester GIT_COMMITTER_EMAIL=tester@example.org

toy_tree() {
	mkdir -p "$1/Documentation" "$1/include/linux"
	printf 'VERSION = 6\nPATCHLEVEL = 12\nSUBLEVEL = 0\n' >"$1/Makefile"
	touch "$1/Kconfig" "$1/include/linux/perf_event.h"
	seq -f $'\tline %g of a' 40 >"$1/Documentation/a.rst"
	seq -f $'\tline %g of b' 40 >"$1/Documentation/b.rst"
}

# Commits the sed script $2 on Documentation/a.rst of the checkout here, as $1.
toy_commit() {
	sed -i "$2" Documentation/a.rst
	git commit -qam "$1"
}

# Makes, in the folder $1: "tree"; "repo", whose branch "work" is three commits
# ahead of its upstream "master"; and those as patches, in "out".
toy_fixture() {
	toy_tree "$1/tree"
	cp -r "$1/tree" "$1/repo"
	(
		cd "$1/repo" || exit
		git init -q -b master --template=
		git add .
		git commit -qm base
		git checkout -q -t -b work
		toy_commit 'docs: first' 's/line 5 /one /'
		toy_commit 'docs: second' 's/one of/two of/; s/line 30 /far /'
		toy_commit 'docs: third' 's/two of/three of/'
		git format-patch -q --cover-letter --thread -o ../out master
	)
}

# usage: toy_check EXIT ARGUMENT...
toy_check() {
	perfvet_exits "$1" check --only pmu --format json "${@:2}"
}

subjects_are() {
	local IFS=$'\n'

	diff <(echo "$*") <(jq -r '.patches[].subject' <<<"$output")
}

# The fixture's three patches, in order and byte for byte, must come of these arguments.
gives_the_series() {
	toy_check 0 "$@"
	json_holds "[.patches[].subject] == [\"docs: first\", \"docs: second\", \"docs: third\"] and
		.run.series == \"$TOY_DIGEST\""
}

# For setup_file().
toy_setup_file() {
	toy_fixture "$BATS_FILE_TMPDIR"
	export TREE=$BATS_FILE_TMPDIR/tree REPO=$BATS_FILE_TMPDIR/repo OUT=$BATS_FILE_TMPDIR/out
	export PERFVET_CACHE=$BATS_FILE_TMPDIR/cache
	TOY_DIGEST=$("$PERFVET" check --kernel "$TREE" --series "$OUT" --only pmu --format json |
		jq -er .run.series)
	export TOY_DIGEST
}

# Moves into a checkout of the test's own.
enter_repo() {
	cp -r "$REPO" "$BATS_TEST_TMPDIR/repo"
	cd "$BATS_TEST_TMPDIR/repo" || return
}

notes_say() {
	contains "$(jq -r '.notes[]?' <<<"$output")" "$1"
}
