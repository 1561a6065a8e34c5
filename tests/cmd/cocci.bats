#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The Coccinelle rules: those of cocci/pmu, their test runner, and the user's own with --cocci.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/pmu

CLEAN=drivers/demo/clean.c

setup_file() {
	export PERFVET_CACHE=$BATS_FILE_TMPDIR/cache
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	small_tree $CLEAN
	sed -i '/^static int unit_add/{n;s/$/\n\tudelay(10);/}' "$TREE/$CLEAN"
	cat >no-delay.cocci <<-'END'
		/// Do not wait in a callback.  It holds the scheduler up.
		// Options: --no-includes --include-headers
		virtual context
		virtual patch
		virtual report

		@r depends on !patch@
		position p;
		@@
		* udelay@p(...)

		@depends on patch@
		@@
		- udelay
		+ ndelay
		  (...)

		@script:python depends on report@
		p << r.p;
		@@
		coccilib.report.print_report(p[0], "ERROR: a wait on line " + p[0].line)
	END
}

# Gives perfvet a cocci/ that the test may change.
own_data() {
	mkdir data
	cp -r "$ROOT"/{ci,cocci} data
	export PERFVET_DATA=$PWD/data
}

@test "every rule finds what its test file marks, and nothing else" {
	"$ROOT/tests/rule-test"
}

@test "a rule's test fails on a wrong severity, a miss that is found, or a file that is not read" {
	cp "$ROOT/cocci/pmu/init-early-write.cocci" .
	while IFS='|' read -r edit message; do
		sed "$edit" "$ROOT/cocci/pmu/init-early-write.c" >init-early-write.c
		run -1 "$ROOT/tests/rule-test" ./init-early-write.c
		contains "$output" "$message"
	done <<-'END'
		7s/ error / note /|:7: not found
		7s/expect/known miss/|:7: found now
		/^static struct pmu/d|was not read
	END
}

@test "a rule's test is of the SmPL, though the walker finds the fault" {
	cp "$ROOT/cocci/pmu/init-early-write.c" .
	sed 's/->cpu/->oncpu/' "$ROOT/cocci/pmu/init-early-write.cocci" >init-early-write.cocci
	run -1 "$ROOT/tests/rule-test" ./init-early-write.c
	contains "$output" ':7: not found'
}

@test "a rule in C is tested by a file of the same format, on either core" {
	sed '/\.module/d; s|\.event_init.*|& /* expect: old:pmu-module error, new:pmu-module note */|' \
		"$CASES/$CLEAN" >pmu-module.test
	printf '// file: drivers/demo/Makefile\nobj-m += pmu-module.o\n' >>pmu-module.test
	"$ROOT/tests/rule-test" ./pmu-module.test
	sed -i 's/module note/module error/' pmu-module.test
	run -1 "$ROOT/tests/rule-test" ./pmu-module.test
}

@test "files added to cocci/pmu join the one spatch run, whatever they call their rules" {
	own_data
	sed '1a // Words: udelay' no-delay.cocci >data/cocci/pmu/no-delay.cocci
	sed 's/udelay/kfree/' data/cocci/pmu/no-delay.cocci >data/cocci/pmu/no-free.cocci
	perfvet_exits 0 explain no-delay
	contains "$output" "It holds the scheduler up."
	fake_tool spatch "echo \"\$*\" | grep -c ' -D report' >>'$PWD/runs'; exec '$(command -v spatch)' \"\$@\""
	perfvet_exits 1 pmu --format json "$TREE"
	json_holds '[.findings[] | [.rule, .symbol]] == [["no-delay", "unit_add"]]'
	(($(grep -c 1 runs) == 1))
	echo '(' >>data/cocci/pmu/errno-owned.cocci
	sed -i 's/^@owned exists@/&(/' data/cocci/pmu/errno-owned.cocci
	perfvet_exits 2 pmu "$TREE"
	contains "$output" errno-owned.cocci
	rm data/cocci/pmu/errno-owned.cocci
	perfvet_exits 2 pmu "$TREE"
	contains "$stderr" "errno-owned.cocci is missing"
}

@test "the walker's verdict on a filter stands, as it knows what the core offers" {
	cp "$ROOT/cocci/pmu/filter-missing.c" "$TREE/drivers/demo"
	sed -i '/^.. file:/,$d' "$TREE/drivers/demo/filter-missing.c"
	sed -i '/filter/d' "$TREE/include/linux/perf_event.h"
	perfvet_exits 1 pmu --format json "$TREE"
	json_holds 'all(.findings[]; .rule != "filter-missing")'
}

@test "a user's rule gives a finding with a place, a severity and a key, with BOM and CRLF too" {
	mkdir dos
	sed '1s/^/\xef\xbb\xbf/; s/$/\r/' no-delay.cocci >dos/no-delay.cocci
	for rules in no-delay.cocci dos; do
		perfvet_exits 1 pmu --format json --cocci $rules "$TREE"
		json_holds '[.findings[] | [.rule, .severity, .symbol, .source, .key]] ==
			[["no-delay", "error", "unit_add", "\tudelay(10);", "a wait on line "]] and
			.rules[0].summary == "Do not wait in a callback"'
	done
	perfvet_exits 1 pmu --fix --cocci no-delay.cocci "$TREE"
	contains "$output" $'+\tndelay(10);'
}

@test "stars, a transformation, org mode and a finalize script report too, and do not interfere" {
	mkdir rules
	printf '@r@\n@@\n- udelay(...);\n' >rules/a-change.cocci
	printf '@r depends on file in "drivers/demo"@\n@@\n* udelay(...);\n' >rules/b-star.cocci
	sed 's/report.print_report/org.print_todo/; s/ report/ org/' no-delay.cocci >rules/c-org.cocci
	printf '%s\n' @initialize:python@ @@ 'seen = []' @r@ 'position p;' @@ 'udelay@p(...)' \
		@script:python@ 'p << r.p;' @@ 'seen.append(p[0])' @finalize:python@ @@ \
		'for p in seen: coccilib.report.print_report(p, "late")' >rules/d-late.cocci
	perfvet_exits 1 pmu --format json --cocci rules "$TREE"
	json_holds '([.findings[].rule] | sort) == ["a-change", "b-star", "c-org", "d-late"] and
		all(.findings[]; .source == "\tudelay(10);")'
}

@test "a rule that asks for headers gets the tree's, and sees a change to them" {
	printf '// Options: --all-includes\n@@\nstruct box *b;\n@@\n* udelay(b)\n' >typed.cocci
	sed -i 's/udelay(10)/udelay(thing)/; 1a #include <linux/thing.h>' "$TREE/$CLEAN"
	echo 'int thing;' >"$TREE/include/linux/thing.h"
	perfvet_exits 0 pmu --cocci typed.cocci "$TREE"
	echo 'struct box *thing;' >"$TREE/include/linux/thing.h"
	perfvet_exits 1 pmu --cocci typed.cocci "$TREE"
}

@test "a rule that cannot be used is refused by name, with the cause" {
	mkdir empty
	printf '@@\n@@\n* udelay(\n' >broken.cocci
	printf '@@\n@@\n  udelay(...)\n' >mute.cocci
	: >blank.cocci
	cp no-delay.cocci sparse.cocci
	sed 's/--no-includes/--no-such/' no-delay.cocci >option.cocci
	while IFS='|' read -r rules message; do
		perfvet_exits 2 pmu --cocci "$rules" "$TREE"
		contains "$stderr" "$rules$message"
	done <<-'END'
		absent.cocci| does not exist
		empty| holds no .cocci file
		broken.cocci|: spatch rejects it
		option.cocci|: spatch rejects it
		mute.cocci|: it can report nothing
		blank.cocci|: it can report nothing
		sparse.cocci|: there is a rule 'sparse' already
	END
}

@test "a script that raises is a failure of the tool, and no finding" {
	echo 'print(1 / 0)' >>no-delay.cocci
	perfvet_exits 2 pmu --format json --cocci no-delay.cocci "$TREE"
	json_holds '.findings == [] and (.unchecked[0] | .cause == "tool-failed" and
		(.why | test("no-delay.cocci") and test("ZeroDivisionError")))'
}

@test "a skipped function is a gap only where the rule could match, and odd C is not skipped" {
	cat >>"$TREE/$CLEAN" <<-'END'
		#define ROW(id, name) { id, name },
		static void odd(void) __must_not_hold(&lock)
		{
		  asm inline volatile(ALTERNATIVE("a", "b", X) : [v] "=r" (x) : "r" (udelay(1)) : "memory");
		  scoped_guard(mutex, &lock)
		    udelay(2);
		}
		static void jumps(void *to)
		{
		  goto *to;
		}
	END
	perfvet_exits 1 pmu --format json --cocci no-delay.cocci "$TREE"
	json_holds '.unchecked == [] and [.findings[].symbol] == ["unit_add", "odd", "odd"]'
	sed -i 's/goto \*to;/udelay(3); &/' "$TREE/$CLEAN"
	perfvet_exits 1 pmu --format json --cocci no-delay.cocci "$TREE"
	json_holds '[.unchecked[] | [.what, .cause]] == [[$file + ": jumps", "cannot-parse"]]' --arg file $CLEAN
}

@test "a macro, an #else arm or a table that spatch skips is a gap, and one that it reads is none" {
	local code line

	printf '@@\n@@\n* old_read\n' >old.cocci
	while IFS='|' read -r line code; do
		printf '%b\n' "$code" >"$TREE/drivers/demo/a.c"
		perfvet_exits $((line ? 2 : 1)) pmu --format json --cocci old.cocci "$TREE" drivers/demo/a.c
		json_holds '[.unchecked[].what] == if $line > 0 then ["drivers/demo/a.c: line \($line)"] else [] end' \
			--argjson line "$line"
	done <<-'END'
		6|void f(void)\n{\n#ifdef A\nif (a) {\n#else\nif (old_read(1)) {\n#endif\ng();\n}\n}
		7|void f(void)\n{\ng(\n#if A\n1\n#elif B\nold_read(1)\n#else\n2\n#endif\n);\n}
		1|#define GET(n) case n: return old_read(n)
		1|struct ops o = {\nCOMMON(a)\nMORE\n.b = old_read,\n};
		0|void f(void)\n{\n#ifdef A\ng();\n#else\nold_read(1);\n#endif\n}
		0|#define GET(n) old_read(n)\n#define ROW(n) case n: return 0\nstruct ops o = {\n.b = old_read,\n};
	END
}

@test "a file's name never reaches a shell" {
	printf '@@\n@@\n* udelay(...);\n' >star.cocci
	mv "$TREE/$CLEAN" "$TREE/drivers/demo/a b;c.c"
	perfvet_exits 1 pmu --format json --cocci star.cocci "$TREE"
	json_holds '.unchecked == [] and any(.findings[]; .rule == "star" and .file == "drivers/demo/a b;c.c")'
}

@test "a user's rule can be explained and waived, and a stored result needs no --cocci" {
	echo "no-delay $CLEAN unit_add The hardware needs it." >waivers
	perfvet_exits 0 explain --cocci no-delay.cocci no-delay
	contains "$output" "It holds the scheduler up."
	perfvet_exits 0 pmu --cocci no-delay.cocci --waivers waivers "$TREE"
	perfvet_exits 1 pmu --cocci no-delay.cocci --out old "$TREE"
	perfvet_exits 0 report old --waivers waivers
	perfvet_exits 1 report old --format sarif
	contains "$output" "It holds the scheduler up."
	perfvet_exits 0 pmu --out without "$TREE"
	run "$PERFVET" compare --format json old/result.json without/result.json
	json_holds '.fixed == []'
	sed -i /udelay/d "$TREE/$CLEAN"
	perfvet_exits 0 pmu --cocci no-delay.cocci --out new "$TREE"
	perfvet_exits 0 compare --format json old/result.json new/result.json
	json_holds '[.fixed[].rule] == ["no-delay"]'
}

@test "a user's rule reads all of a folder that is named, and each statement that it stars counts" {
	printf '@@\n@@\n* readl(...)\n' >read.cocci
	mkdir "$TREE/drivers/misc"
	printf 'void f(void)\n{\n\tif (readl(a))\n\t\tn += readl(b);\n}\n' >"$TREE/drivers/misc/a.c"
	perfvet_exits 1 pmu --format json --cocci read.cocci "$TREE" drivers/misc
	json_holds '[.findings[].line] == [3, 4]'
}

@test "a note does not hide an error at the same place" {
	sed -i 's/^coccilib.*/coccilib.report.print_report(p[0], "NOTE: a delay")\n&/' no-delay.cocci
	perfvet_exits 1 pmu --cocci no-delay.cocci "$TREE"
}
