#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The verdicts of "perfvet layout". "make layout-expect" rewrites the cases' expectations.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/layout
load ../lib/report

PAIR='struct pair { char head[56]; long a, b; } pair;'

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
}

@test "each case gives its expected verdicts and fixes" {
	for file in "$ROOT"/tests/data/layout/cases/*.c; do
		"$ROOT/tests/lib/layout-case" "$file" gcc
	done
}

@test "random structs get the oracle's verdicts: gcc, 64 and 32 bits, DWARF 5 and 4" {
	oracle 1 40 64 gcc
	oracle 2 40 64 gcc -m32 -gdwarf-4
}

@test "random structs get the oracle's verdicts: clang, both byte orders" {
	oracle 3 40 256 clang --target=s390x-linux-gnu -gdwarf-4
	oracle 4 40 64 clang --target=arm-linux-gnueabi
}

@test "the oracle notices an evaluation that takes another line size" {
	run ! oracle 1 20 32 gcc
	contains "$output" "possible', but it is"
}

@test "the line size is the machine's, unless --line-size says otherwise" {
	local far='struct far { long a; char gap[160]; long b; } __attribute__((aligned(256))) far;'

	compile s390.o "$far" clang --target=s390x-linux-gnu
	layout_exits 0 'struct far { same-line a b }' s390.o
	json_holds '.contracts[0].line_size == 256'
	layout_exits 1 'struct far { same-line a b }' s390.o --line-size 128
	compile ppc.o "$far" clang --target=powerpc64le-linux-gnu
	layout_exits 1 'struct far { same-line a b }' ppc.o
	json_holds '.contracts[0].line_size == 128'
	layout_exits 2 'struct far { same-line a b }' ppc.o --line-size 48
	layout_exits 2 'struct far { same-line a b }' ppc.o --target s390
}

@test "a finding keeps its key while its weight grows with the violation" {
	compile near.o 'struct s { long a, b; } s;'
	compile far.o 'struct s { long a, gap[3], b; } s;'
	layout_exits 1 'struct s { same-line a b }' near.o
	local near=$output

	layout_exits 1 $'\n\nstruct s {\n  warning same-line  a,\tb because "reworded" }' far.o
	# shellcheck disable=SC2016 # a variable of jq
	json_holds '.findings[0] | .key == $old.findings[0].key and .weight > $old.findings[0].weight
		and .file == "far.c" and .line == 1 and .symbol == "s"' --argjson old "$near"
}

@test "the result matches the schema, whatever became of a contract" {
	compile pair.o "$PAIR"
	layout_exits 1 'struct pair { same-line a b }  struct gone { max-size 1 }
		struct pair if CONFIG_SMP { max-size 1 }  struct pair if has c { max-size 1 }' pair.o --out out
	json_holds '[.contracts[].status] == ["fails", "fails", "unchecked", "not_applicable"]'
	matches_schema out/result.json
}

@test "a statement that names what is not there is unchecked, and never counts as checked" {
	local text

	compile pair.o "$PAIR"
	for text in 'pair { same-line a bb }' 'pair { max-size 99; same-line a bb }' 'piar { max-size 99 }' \
		'pair in piar.c { max-size 99 }' 'pair { note embedded-in outer.pair; max-size 99 }'; do
		run "$PERFVET" layout --format json --contracts <(echo "struct $text") pair.o
		json_holds '.verdict != "pass" and .checked == [] and ([.unchecked[].cause] | unique) == ["not-found"]'
	done
}

@test "with 'missing note', or in a note, such a statement is not applicable" {
	compile pair.o "$PAIR"
	layout_exits 0 'struct pair { missing note; same-line a bb; max-size 99 }' pair.o
	json_holds '(.checked | length) == 1 and [.not_applicable[].what] == ["test.layout: struct pair: same-line a bb"]'
	layout_exits 0 'struct piar { note max-size 99 }' pair.o
	json_holds '.checked == [] and (.not_applicable | length) == 1'
}

@test "a note fails nothing, and a warning does" {
	compile pair.o "$PAIR"
	layout_exits 0 'struct pair { note same-line a b }' pair.o
	rules_are layout-same-line
	layout_exits 1 'struct pair { warning same-line a b }' pair.o
}

@test "a condition that cannot be evaluated is unchecked until --config or --kernel-version" {
	local text='struct pair { max-size 1 if CONFIG_NR_CPUS > 8 and kernel >= 6.3 }'

	compile pair.o "$PAIR"
	layout_exits 2 "$text" pair.o --kernel-version 6.12
	json_holds '.unchecked[0].why | contains("--config")'
	printf 'CONFIG_NR_CPUS=64\r\n' >config
	layout_exits 1 "$text" pair.o --kernel-version 6.12 --config config
	layout_exits 0 "$text" pair.o --kernel-version 6.1 --config config
	json_holds '.not_applicable | length == 1'
}

@test "a module tells its kernel's version" {
	compile m.ko "$PAIR"' char v[] __attribute__((section(".modinfo"))) = "vermagic=6.1.0-9 SMP";'
	layout_exits 1 'struct pair { max-size 1 if kernel = 6.1 }' m.ko
	layout_exits 0 'struct pair { max-size 1 if kernel > 6.1 }' m.ko
}

@test "structs of one name are ambiguous until a file picks one" {
	compile one.o 'struct s { int a; } one;'
	compile two.o 'struct s { long a, b; } two;'
	compile same.o 'struct s { int a; } same;'
	ld -r -o all.o one.o two.o same.o
	layout_exits 1 'struct s { max-size 64 }' all.o
	rules_are layout-ambiguous
	json_holds '.findings[0].message | contains("one.c:1") and contains("two.c:1")'
	layout_exits 0 'struct s in same.c { max-size 4 }' all.o --cross-check
	layout_exits 0 'struct s in two.c { max-size 16 }' all.o --cross-check
	layout_exits 1 'struct s in two.c { max-size 4 }' all.o
	rules_are layout-size
	layout_exits 1 'struct s in wo.c { max-size 64 }' all.o
	rules_are layout-missing
}

@test "a syntax error, an empty file and an empty folder exit 2 and say where" {
	compile pair.o "$PAIR"
	layout_exits 2 $'struct pair {\n\tsame-lime a b\n}' pair.o
	contains "$stderr" "test.layout:2:2: expected a statement"
	contains "$stderr" "did you mean same-line?"
	layout_exits 2 '# nothing' pair.o
	contains "$stderr" "has no contract"
	mkdir empty
	perfvet_exits 2 layout --contracts empty pair.o
	contains "$stderr" "empty has no contract"
}

@test "an object without any struct of the bundled contracts does not pass" {
	compile pair.o "$PAIR"
	perfvet_exits 2 layout pair.o
	contains "$stderr" "--contracts"
}

@test "--cross-check quotes pahole, at the target's line size" {
	compile s390.o 'struct s { char pad[300]; long a, b; } __attribute__((aligned(256))) s;' \
		clang --target=s390x-linux-gnu
	layout_exits 0 'struct s { same-line a b }' s390.o --cross-check
	json_holds '.contracts[0].pahole | length == 3 and (.[0] | contains("(256 bytes)"))
		and (.[2] | test("b;.* 312 +8"))'
}

@test "pahole agrees on tagged anonymous members, and on pointers to nameless structs" {
	compile s.o 'struct in { int x, y; }; typedef struct { int n; } count_t;
		struct s { long a; struct in; count_t c; struct { int z; } *p; } s;' gcc -fms-extensions
	layout_exits 0 'struct s { offset y 12; offset c.n 16 }' s.o --cross-check
}

@test "pahole may exit with 1, as 1.30 does, but only once it has printed every struct" {
	local real contracts='struct s { offset in.y 12 } struct in { offset y 4 }'

	real=$(command -v pahole)
	compile s.o 'struct in { int x, y; } in; struct s { long a; struct in in; } s;'
	fake_tool pahole "$real \"\$@\"; echo 'Invalid argument' >&2; exit 1"
	layout_exits 0 "$contracts" s.o --cross-check
	fake_tool pahole "$real \"\$@\" | sed '/^}/q'; echo 'Invalid argument' >&2; exit 1"
	layout_exits 2 "$contracts" s.o --cross-check
	json_holds '.unchecked[0].why | contains("Invalid argument")'
}

@test "a pahole that is missing, silent or disagrees is unchecked, and is named" {
	local real

	real=$(command -v pahole)
	compile s.o 'struct in { int x, y; }; struct s { long a; struct in in; } s;'
	layout_exits 0 'struct s { offset in.y 12 }' s.o --cross-check
	for body in 'exit 0' 'exit 3' "$real \"\$@\" | sed '/ y;/s/ 4 / 0 /'" \
		"$real \"\$@\" | sed 's/size: 16/size: 24/'" "$real \"\$@\" | grep -v ' a;'"; do
		fake_tool pahole "$body"
		layout_exits 2 'struct s { offset in.y 12 }' s.o --cross-check
		json_holds '.checked == [] and (.unchecked[0] | .cause == "tool-failed" and (.why | contains("pahole")))'
	done
	layout_exits 0 'struct s { offset in.y 12 }' s.o
	PATH=/nonexistent run -2 "$PERFVET" layout --contracts test.layout s.o --cross-check
	contains "$output" pahole
}

@test "max-lines and inside take members, ranges and declared groups" {
	compile s.o 'struct s { char __cacheline_group_begin__hot[0]; long a, b;
		char __cacheline_group_end__hot[0]; char pad[200]; long c; } __attribute__((aligned(64))) s;'
	layout_exits 0 'struct s { cacheline-group hot; max-lines @hot c 2; inside b @hot; inside @hot a b }' s.o
	layout_exits 1 'struct s { cacheline-group hot; max-lines @hot c 1; inside a..c @hot }' s.o
	json_holds '[.findings[].message] | sort == ["struct s: @hot and c touch more than 1 line of 64 bytes at 1 of 1 possible start",
		"struct s: c is in a..c, and outside @hot", "struct s: pad is in a..c, and outside @hot"]'
	layout_exits 1 'struct s { cacheline-group cold; inside a @cold }' s.o
	rules_are layout-missing
}

@test "without the source, a statement on a path is unchecked" {
	compile s.o 'struct s { long a; } s;'
	layout_exits 2 'struct s { path p from f; max-lines @p 1 }' s.o
	json_holds '.unchecked[0].why | test("needs the kernel.s source")'
}

@test "apart on thousands of members needs little memory" {
	compile s.o "struct s { $(seq -f 'char c%g[128];' 4000 | xargs) } s;"
	echo "struct s { apart $(seq -s ' ' -f 'c%g[0]' 4000) }" >many.layout
	/usr/bin/time -f %M -o memory "$PERFVET" layout --contracts many.layout s.o
	(($(<memory) < 1000000))
}
