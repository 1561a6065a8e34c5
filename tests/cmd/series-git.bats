#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Series in a git checkout, which is only ever read.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/toy

setup_file() {
	toy_setup_file
}

setup() {
	enter_repo
}

base_is() {
	json_holds ".run.base.commit == \"$(git rev-parse "$1")\""
}

@test "inside a checkout, the branch is checked against where it left its upstream" {
	git checkout -q master
	toy_commit ahead 's/line 6 /moved /'
	git checkout -q work
	git commit -q --allow-empty -m 'cover letter'
	cd Documentation
	gives_the_series
	base_is master~
	notes_say 'left out the empty commit'
}

@test "nothing in the checkout is written, whatever a hook exports or the config says" {
	local before

	git config diff.noprefix true
	git config color.ui always
	git config core.autocrlf true
	git config core.fsmonitor "touch $PWD/ran;"
	echo CONFIG_MINE=y >.config
	echo edit >>Documentation/b.rst
	before=$(find . -printf '%p %s %T@ %C@ %n\n')
	GIT_DIR=/absent GIT_INDEX_FILE=$PWD/other GIT_DIFF_OPTS=-u0 gives_the_series
	notes_say 'uncommitted changes to Documentation/b.rst'
	[[ $(find . -printf '%p %s %T@ %C@ %n\n') == "$before" ]]
}

@test "a range, one commit, or all since a commit can be named" {
	toy_check 0 --series 'HEAD~^!'
	subjects_are 'docs: second'
	base_is HEAD~2
	gives_the_series --series HEAD~3..HEAD~ --series HEAD~
	toy_check 2 --series nowhere..HEAD
	contains "$stderr" 'no file or folder, and no range'
	toy_check 2 --series HEAD..HEAD
	contains "$stderr" 'holds no commits'
}

@test "without an upstream, master serves; without that too, the error says what to do" {
	git branch --unset-upstream
	gives_the_series
	notes_say 'compared with master'
	git branch -qD master
	toy_check 2
	contains "$stderr" 'set-upstream-to'
}

@test "after upstream was merged in, its commits are the base and not the series" {
	git checkout -q master
	toy_commit ahead 's/line 18 /moved /'
	git checkout -q work
	git merge -q --no-edit master
	toy_check 0
	subjects_are 'docs: first' 'docs: second' 'docs: third'
	base_is master
}

@test "a branch whose merge changes a file or resolves a conflict is checked as one patch" {
	git checkout -q master
	toy_commit ahead 's/line 18 /moved /'
	git checkout -q work
	git merge -q --no-commit master
	echo hidden >>Documentation/b.rst && git commit -qam merge
	toy_check 0
	subjects_are 'the branch as a whole'
	json_holds '.not_applicable | any(.what == "Documentation/b.rst")'
	git checkout -q master
	toy_commit conflict 's/line 5 /theirs /'
	git checkout -q work
	git reset -q --hard HEAD^ && git merge -q -X ours --no-edit master
	toy_check 0
	base_is master
	notes_say 'checked as one patch'
}

@test "a later range loses a plain merge, and is refused if a merge makes changes" {
	printf -- '--- /dev/null\n+++ b/Documentation/c.rst\n@@ -0,0 +1 @@\n+c\n' >../first.patch
	git checkout -q master
	toy_commit ahead 's/line 18 /moved /'
	git checkout -q -b merged work
	git merge -q --no-edit master
	git checkout -q master
	toy_check 0 --series ../first.patch --series master..merged
	notes_say 'left out 1 merge commit'
	git checkout -q merged
	echo hidden >>Documentation/b.rst && git commit -qa --amend --no-edit
	git checkout -q master
	toy_check 2 --series ../first.patch --series master..merged
	contains "$stderr" 'makes changes of its own'
}

@test "a branch that merged two unrelated commits of its upstream has no base" {
	for side in left right; do
		git checkout -q -b $side master
		touch $side && git add $side && git commit -qm $side
	done
	git checkout -q master && git merge -q --no-ff --no-edit left right
	git checkout -q work && git merge -q --no-edit left right
	toy_check 2
	contains "$stderr" 'so it has no base; rebase it'
}

@test "base-commit is honoured where the repository has it, and mentioned where not" {
	git format-patch --stdout --cover-letter --base=master master | sed 's/docs: /other: /' |
		sed -E 's/^From [0-9a-f]{8}/From 11111111/' >../mbox
	toy_check 0 --series ../mbox
	base_is master
	toy_check 0 --kernel "$TREE" --series ../mbox
	notes_say 'was not used, as the kernel is not a git checkout'
	git checkout -q master
	sed -i 's/^base-commit: ......../base-commit: 22222222/' ../mbox
	toy_check 0 --series ../mbox
	notes_say 'is not in the checkout'
}

@test "patches that the branch holds are checked on their parent, unless upstream has them" {
	gives_the_series --series "$OUT"
	base_is master
	notes_say 'already holds the first patch'
	git branch -qf master HEAD~2
	git reset -q --hard master
	toy_check 1 --series "$OUT"
	json_holds '.findings[0].message | test("applied already")'
}

@test "a linked work tree is a checkout too" {
	git worktree add -q --track -b other ../linked master
	git -C ../linked reset -q --hard work
	gives_the_series --kernel ../linked
}
