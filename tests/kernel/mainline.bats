#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The static stages on the newest kernel that Debian has, with the tools of "make setup test".

load ../lib/common
load ../lib/draft

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	TREE=$(kernel_tree latest)
	draft_begin "$TREE" "$PWD"
	draft_append kernel/events/callchain.c <<<'/* a comment */'
	draft_commit "perf: Add a comment"
}

review() {
	perfvet_exits "$1" check --kernel latest --series "$SERIES" --only "$2" --format json
}

@test "a harmless patch passes the static stages on the latest kernel, with nothing unchecked" {
	review 0 layout,pmu,sparse,build
	json_holds '.unchecked == []'
	json_holds '[.checked[].stage] | unique == ["build", "layout", "pmu", "sparse"]'
}

@test "sparse finds a fault there" {
	draft_append kernel/events/callchain.c <<<'int undeclared_global;'
	draft_commit "perf: Add a global"
	review 1 sparse
	json_holds '[.findings[] | select(.introduced_by == 2) | .rule] == ["sparse"]'
}

@test "a sparse that kbuild refuses gives way to that of setup; without it, doctor and the report say how to get it" {
	# Whatever this machine's sparse knows, this one stumbles over the tree's test.
	fake_tool sparse "case \$* in *planted.c) exec $(command -v sparse) \"\$@\";; esac; echo error"
	perfvet_exits 0 doctor --kernel latest
	export XDG_DATA_HOME=$PWD/nothing
	perfvet_exits 2 doctor --kernel latest
	contains "${lines[-1]}" 'perfvet setup --kernel latest'
	review 2 sparse
	json_holds '.unchecked[0].why | contains("perfvet setup --kernel latest")'
}

# With a patch spoilt on purpose, this holds whatever Debian's newest kernel is.
@test "with no series named it reviews the mainline one, and a newer kernel that refuses it is drift" {
	local folder=data/kernel-patches/mainline

	mkdir -p data/kernel-patches
	ln -s "$ROOT"/{checks,ci,cocci,layouts} data
	cp -R "$ROOT/kernel-patches/mainline" $folder
	sed -i 's/^ \t/ spoilt/' $folder/0001-*.patch
	export PERFVET_DATA=$PWD/data
	for tested in 6.16.3-1 7.0.1-1; do
		echo "tested-on $tested" >$folder/manifest
		perfvet_exits 2 check --kernel latest --format json
		json_holds '.findings == [] and (.unchecked[0].why | contains("the base drifted"))
			and any(.patches[]; .subject | contains("kfunc"))'
	done
	echo 'tested-on 6.12.1-1' >$folder/manifest
	perfvet_exits 1 check --kernel latest --format json
	json_holds '.findings[0] | .rule == "apply-failed" and .introduced_by == 1'
}
