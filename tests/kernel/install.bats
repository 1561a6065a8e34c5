#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# make install, uninstall and deb, and what they install.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/report
load ../lib/checkout
load ../lib/install

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "uninstall removes what install wrote, an older release's files too, and nothing else" {
	make_here install DESTDIR="$PWD/a stage" PREFIX=/opt
	data='a stage/opt/share/perfvet'
	touch "$data/layouts/mine.layout" "$data/layouts/retired.layout"
	echo share/perfvet/layouts/retired.layout >>"$data/installed-files"
	make_here install DESTDIR="$PWD/a stage" PREFIX=/opt
	[ ! -e "$data/layouts/retired.layout" ]
	make_here uninstall DESTDIR="$PWD/a stage" PREFIX=/opt
	[ "$(find 'a stage' -type f)" = "$data/layouts/mine.layout" ]
}

@test "the package names its tools, and works for an ordinary user without the clone" {
	make_here deb
	depends=$(dpkg-deb --field build/perfvet_*.deb Depends)
	for package in coccinelle dwarves sparse libjansson4; do
		contains "$depends" "$package"
	done
	lacks "$depends" linux-source
	[ "perfvet $(dpkg-deb --field build/perfvet_*.deb Version)" = "$("$PERFVET" --version)" ]
	# Owned by root, and readable by all.
	run ! grep -vE '^.r..r-.r-. root/root' < <(dpkg-deb --contents build/perfvet_*.deb)
	dpkg-deb --extract build/perfvet_*.deb root
	private_git
	(three_patches linux)
	run -0 as_stranger root/usr doctor
	root/usr/share/perfvet/ci/setup --for run
	run -1 as_stranger root/usr check --kernel "$PWD/linux" --series main..topic --only pmu
	contains "$output" '[errno-owned]'
}

@test "the man page is well-formed, and has every command and option" {
	make_here install PREFIX="$PWD/usr"
	run -0 --separate-stderr env MANWIDTH=200 LC_ALL=C man --warnings -l usr/share/man/man1/perfvet.1
	[ -z "$stderr" ]
	for command in $("$PERFVET" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
		contains "$output" "perfvet $command "
		for option in $("$PERFVET" "$command" --help | grep -oE -- '--[a-z-]+'); do
			contains "$output" "$option"
		done
	done
}

@test "bash completes commands, options, formats and rules" {
	completes() {
		COMP_WORDS=("$PERFVET" "$@") COMP_CWORD=$#
		_perfvet "$PERFVET" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
		echo "${COMPREPLY[*]}"
	}
	# shellcheck source=../../ci/install/completion.bash
	. "$ROOT/ci/install/completion.bash"
	[ "$(completes rep)" = report ]
	[ "$(completes check --sand)" = --sandbox ]
	[ "$(completes explain errno-o)" = errno-owned ]
	perfvet_exits 2 report "$REVIEW" --format none
	[ "$(completes report --format '')" = "$(tr -d , <<<"${stderr#*formats are }")" ]
}
