#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# --out replaces only what perfvet wrote, and never leaves an earlier pass behind.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/toy
load ../lib/report

setup_file() {
	toy_setup_file
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# check_into EXIT DIR [ARGUMENT]...
check_into() {
	toy_check "$1" --kernel "$TREE" --series "$OUT" --out "${@:2}"
}

# The files in the folder $1, but for the list of them.
files_in() {
	find "$1" -type f -not -name .perfvet-files -printf '%P\n' | sort | xargs
}

@test "a file of the user's with the name of one of ours is refused, and kept" {
	for name in report.txt result.json review.eml report.html report.sarif junit.xml brief.txt \
		patchwork.json mail/0001.eml mail x86_64/{vmlinux,image,config,build.log} \
		x86_64/boot-x86_64-plain.log .perfvet-files; do
		rm -rf out && mkdir -p "$(dirname "out/$name")" && echo marker >"out/$name"
		check_into 2 out
		contains "$stderr" "--out would replace out/$name,"
		lacks "$stderr" 'patch 1/3'
		[ "$(cat "out/$name")" = marker ]
	done
}

@test "the user's other files stay, the series among them" {
	mkdir -p mail arm64 && cp "$OUT"/0001* mail/1735689600.eml
	echo marker | tee mail/20250101.eml arm64/config
	for _ in first again; do
		toy_check 0 --kernel "$TREE" --series mail/1735689600.eml --out .
	done
	cmp "$OUT"/0001* mail/1735689600.eml
	[ "$(cat mail/20250101.eml arm64/config)" = $'marker\nmarker' ]
}

@test "a reply that was edited, a symlink and a saved result are the user's" {
	check_into 0 out
	sed -i 's/checked/CHECKED/' out/mail/0000.eml
	check_into 2 out
	[ "$(files_in out)" = mail/0000.eml ]
	grep -q CHECKED out/mail/0000.eml

	check_into 0 linked
	mv linked/report.txt kept && ln -s ../kept linked/report.txt
	check_into 2 linked
	[[ -L linked/report.txt && -s kept ]]

	mkdir saved && "$PERFVET" report "$REVIEW" --format json >saved/result.json || true
	check_into 2 saved
	perfvet_exits 1 report saved
}

@test "a mail of an earlier run goes" {
	perfvet_exits 1 report "$REVIEW" --out out
	check_into 0 out
	[ "$(files_in out/mail)" = 0000.eml ]
}

@test "a run that fails leaves no earlier report" {
	echo nonsense >waivers
	for mistake in --bogus '--format pdf' '--waivers waivers' '--series absent' '--target vax' \
		'--jobs 0' operand; do
		check_into 0 out
		# shellcheck disable=SC2086 # a flag and its value
		perfvet_exits 2 check $mistake --only pmu --kernel "$TREE" --series "$OUT" --out out
		[ -z "$(files_in out)" ]
	done
}

@test "a run that is killed leaves no earlier report" {
	check_into 0 out
	# shellcheck disable=SC2016 # the fake's own variable
	fake_tool git 'kill -KILL $PPID'
	check_into 137 out
	[ -z "$(files_in out)" ]
}

@test "report can write to the folder that it reads, and loses nothing of the result" {
	perfvet_exits 1 report "$REVIEW" --out out
	cp -r out before
	perfvet_exits 1 report out --out out
	diff -r before out
	perfvet_exits 0 report out --patch 3 --out out
	perfvet_exits 2 report out --waivers absent --out out
	[ "$(files_in out)" = result.json ]
	cmp before/result.json out/result.json
}

@test "a folder without a list is taken over, but for what the user added or edited" {
	unlisted() {
		rm -rf out
		perfvet_exits 1 report "$REVIEW" --out out
		rm out/.perfvet-files
		mkdir out/x86_64
	}
	unlisted
	printf '\177ELF' | tee out/x86_64/{vmlinux,image,build.log}
	printf '#\n# Automatically generated file; DO NOT EDIT.\n' >out/x86_64/config
	echo marker >out/mail/20250101.eml
	check_into 0 out
	[[ $(files_in out/mail) == '0000.eml 20250101.eml' && -z $(files_in out/x86_64) ]]
	for name in mail/0001.eml mail/0003.eml report.txt brief.txt x86_64/config; do
		unlisted
		echo marker >>"out/$name"
		check_into 2 out
		grep -q marker "out/$name"
	done
	unlisted
	touch -d '1 minute' out/report.html
	check_into 2 out
	[ "$(files_in out)" = report.html ]
}
