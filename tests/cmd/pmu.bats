#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# "perfvet pmu": its operands, --fix, the cache, and what it does when it cannot check.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/pmu

CLEAN=drivers/demo/clean.c
FIXABLE=drivers/demo/fixable.c

setup_file() {
	export PERFVET_CACHE=$BATS_FILE_TMPDIR/cache
}

@test "a correct driver passes, and a path limits the report to itself" {
	small_tree $CLEAN $FIXABLE
	perfvet_exits 1 pmu "$TREE" drivers
	perfvet_exits 0 pmu --format json "$TREE" "$TREE/$CLEAN"
	json_holds '.findings == [] and [.checked[].what] == [$file]' --arg file $CLEAN
}

@test "a path that fills in another file's ops is judged with that file" {
	small_tree drivers/demo/family_{core,member}.c
	perfvet_exits 1 pmu --format json "$TREE" drivers/demo/family_member.c
	json_holds '[.findings[].symbol] == ["member_map"]'
}

@test "a folder that is no kernel, or a path outside it, is an error that names it" {
	small_tree $CLEAN
	perfvet_exits 2 pmu "$TREE/drivers"
	contains "$stderr" "has no include/linux/perf_event.h"
	perfvet_exits 2 pmu "$TREE" ../
	contains "$stderr" "../ is not in $TREE"
	perfvet_exits 2 pmu --fix --format json "$TREE"
	contains "$stderr" "--fix prints a patch"
}

@test "--fix prints a patch that fixes the findings, and leaves the tree alone" {
	small_tree $FIXABLE
	perfvet_exits 1 pmu --fix "$TREE"
	cmp "$CASES/$FIXABLE" "$TREE/$FIXABLE"
	patch -p1 -d "$TREE" <<<"$output"
	perfvet_exits 0 pmu --fix "$TREE"
	[[ -z $output ]]
}

@test "--fix does not make a CPU's PMU refuse the exclude bits, which its users must set" {
	small_tree
	printf '%s\n' 'static int init(struct perf_event *event)' '{' \
		'return event->attr.type == PERF_TYPE_HARDWARE ? 0 : -ENOENT;' '}' \
		'static struct pmu cpu = {' '	.event_init = init,' '};' >"$TREE/drivers/demo/cpu.c"
	perfvet_exits 1 pmu --format json "$TREE"
	json_holds 'any(.findings[]; .rule == "cap-exclude" and (.cure | test("privilege filter")))'
	perfvet_exits 1 pmu --fix "$TREE"
	contains "$output" PERF_PMU_CAP_NO_INTERRUPT
	[[ $output != *NO_EXCLUDE* ]]
}

@test "a show function that does not parse is unchecked, though no callback leads to it" {
	small_tree $CLEAN
	printf 'static ssize_t id_show(void)\n{\n\t) (;\n}\n' >>"$TREE/$CLEAN"
	perfvet_exits 2 pmu --format json "$TREE"
	json_holds 'any(.unchecked[]; .what | endswith("id_show"))'
}

@test "a function that acquires more than the leak rules can follow is unchecked" {
	small_tree $CLEAN
	{
		echo 'static int many(void) {'
		printf 'kfree(kzalloc(%d, GFP_KERNEL));\n' {1..15}
		echo 'void *lost = kzalloc(16, GFP_KERNEL); return lost ? -EINVAL : -ENOMEM; }'
	} >>"$TREE/$CLEAN"
	perfvet_exits 2 pmu --format json "$TREE"
	json_holds 'any(.unchecked[]; .cause == "not-modelled" and (.what | endswith("many")))'
}

@test "a file of a perf folder is read, though it has no PMU and no callback leads to it" {
	small_tree $CLEAN
	mkdir "$TREE/drivers/perf"
	printf 'int f(struct perf_event *e)\n{\n\treturn e->attr.sample_period < 9;\n}\n' >"$TREE/drivers/perf/aside.c"
	perfvet_exits 1 pmu --format json "$TREE"
	json_holds '[.findings[] | [.rule, .file]] == [["attr-meaning", "drivers/perf/aside.c"]]'
}

@test "nothing is demanded that the tree's header does not offer, or that its core enforces" {
	small_tree $FIXABLE
	sed -i '/module;\|NO_EXCLUDE/d; $a #define PERF_EVENT_STATE_REVOKED' \
		"$TREE/include/linux/perf_event.h"
	perfvet_exits 1 pmu --format json "$TREE"
	json_holds '[.findings[].rule] | index("cap-sampling") and
		(any(IN("pmu-module", "cap-exclude", "pmu-unbind")) | not)'
}

@test "a PMU function that spatch skips is unchecked, and any other function is not" {
	small_tree $CLEAN
	sed -i '/^static int unit_add/{n;s/$/ void *to = \&\&out; goto *to; out:/}
		/^static int __init load/{n;s/$/ ) (;/}
		$a static int unrelated(void)\n{\n\t) (;\n}' "$TREE/$CLEAN"
	perfvet_exits 2 pmu --format json "$TREE"
	json_holds '[.unchecked[].what | sub(".*: "; "")] | sort == ["load", "unit_add"]'
}

@test "a PMU that a macro fills in is unchecked" {
	small_tree
	printf '%s\n' '#define PMU(name) static struct pmu name = { .event_init = name##_init }' \
		'PMU(hidden);' 'int start(void)' '{' 'return perf_pmu_register(&hidden, "x", -1);' '}' \
		>"$TREE/drivers/demo/hidden.c"
	perfvet_exits 2 pmu --format json "$TREE"
	json_holds 'any(.unchecked[]; .what == "drivers/demo/hidden.c: start")'
}

@test "a missing or silent spatch is unchecked by name, even with a warm cache" {
	small_tree $CLEAN
	perfvet_exits 0 pmu "$TREE"
	fake_tool spatch 'exit 0'
	perfvet_exits 2 pmu --format json "$TREE"
	json_holds '.checked == [] and (.unchecked[0].why | test("spatch did not find the fault planted"))'
	hide_tool spatch
	perfvet_exits 2 pmu --format json "$TREE"
	json_holds '.unchecked[0].why | test("spatch") and test("coccinelle")'
}

@test "a file that spatch does not finish is unchecked, is not cached, and spares the others" {
	local real

	real=$(command -v spatch)
	small_tree $CLEAN $FIXABLE
	# spatch gets the longest file first, as 0.c.
	seq -f '/* %g */' 200 >>"$TREE/$FIXABLE"
	fake_tool spatch "echo \"\$*\" >>'$BATS_TEST_TMPDIR/runs'
		'$real' \"\$@\" | sed '/^@start 0.c/,/^@end/{/^@end/d}'; echo 'EXN: Common.Timeout' >&2"
	perfvet_exits 1 pmu --format json "$TREE"
	json_holds '[.unchecked[].what] == [$file] and (.unchecked[0].why | test("timed out")) and
		[.checked[].what] == ["drivers/demo/clean.c"]' --arg file $FIXABLE
	perfvet_exits 1 pmu "$TREE"
	(($(wc -l <"$BATS_TEST_TMPDIR/runs") == 2))
}

@test "a file is parsed once, whatever it is called, and its findings keep their keys" {
	local real keys='[.findings[] | [.rule, .key]] | sort' before

	real=$(command -v spatch)
	small_tree $FIXABLE
	fake_tool spatch "echo run >>'$BATS_TEST_TMPDIR/runs'; exec '$real' \"\$@\""
	perfvet_exits 1 pmu --format json "$TREE"
	before=$(jq -c "$keys" <<<"$output")
	mv "$TREE"/drivers/demo/{fixable,renamed}.c
	sed -i s/fixable/renamed/ "$TREE/drivers/demo/Makefile"
	perfvet_exits 1 pmu "$TREE"
	(($(wc -l <"$BATS_TEST_TMPDIR/runs") == 1))
	sed -i '1s/^/\n\n/; s/_init(/_setup(/; s/= \(\w*\)_init/= \1_setup/' "$TREE/drivers/demo/renamed.c"
	perfvet_exits 1 pmu --format json "$TREE"
	[[ $(jq -c "$keys" <<<"$output") == "$before" ]]
}
