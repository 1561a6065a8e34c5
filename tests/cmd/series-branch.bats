#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# ci/series, behind "make series-branch" and "make series-export", on a toy tree.

load ../lib/common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir tree patches
	echo one >tree/MAINTAINERS
	echo 'boot all' >patches/manifest
	printf '# a comment\n\nold-name.patch\n' >patches/series
	cat >patches/old-name.patch <<-'EOF'
		From: An Author <author@example.org>
		Date: Thu, 1 Jan 2026 00:00:00 +0000
		Subject: [PATCH] Add two

		---
		--- a/MAINTAINERS
		+++ b/MAINTAINERS
		@@ -1 +1,2 @@
		 one
		+two
	EOF
}

series() {
	"$ROOT/ci/series" "$@"
}

in_repo() {
	git -C repo -c user.name=Editor -c user.email=editor@example.org -c commit.gpgsign=false "$@"
}

@test "export writes the branch's commits, drops old names and keeps the manifest" {
	series branch patches repo tree
	echo three >>repo/MAINTAINERS
	in_repo commit -qam 'Add three'
	series export patches repo

	[[ $(<patches/series) == $'0001-Add-two.patch\n0002-Add-three.patch' ]]
	grep -qx 'From: An Author <author@example.org>' patches/0001-Add-two.patch
	grep -qx '+three' patches/0002-Add-three.patch
	[[ ! -e patches/old-name.patch && $(<patches/manifest) == 'boot all' ]]
	[[ $(<tree/MAINTAINERS) == one ]]
}

@test "branch does not overwrite a repository" {
	series branch patches repo tree
	echo work >repo/unsaved
	run -2 series branch patches repo tree
	contains "$output" 'may hold work'
	[[ -e repo/unsaved ]]
}

@test "a patch that does not apply is named, and leaves no repository" {
	echo other >tree/MAINTAINERS
	run -2 series branch patches repo tree
	contains "$output" 'patches/old-name.patch: does not apply'
	[[ $(echo repo*) == 'repo*' ]]
}

@test "export refuses uncommitted work, a detached head and an empty branch" {
	series branch patches repo tree
	cp -R patches before

	echo three >>repo/MAINTAINERS
	run -2 series export patches repo
	contains "$output" 'not committed'

	in_repo checkout -qf --detach
	run -2 series export patches repo
	contains "$output" 'finish the rebase'

	in_repo checkout -qB series base
	run -2 series export patches repo
	contains "$output" 'no commits'
	diff -r before patches
}
