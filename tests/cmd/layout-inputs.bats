#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Every kind of object gives the right answer, or a refusal that names the cause.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/layout

SOURCE='struct s { int a; long b; unsigned c:3, d:9; } s;'

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
}

reads() {
	layout_exits 1 'struct s { offset b 8; offset d 16; max-size 23 }' "$@"
	rules_are layout-size
}

# usage: refuses OBJECT CAUSE
refuses() {
	layout_exits 2 'struct s { max-size 64 }' "$1"
	contains "$stderr$output" "$2"
}

@test "a linked file, zlib sections and type units are read" {
	compile s.o "$SOURCE" gcc -gz=zlib
	reads s.o
	compile s.o "$SOURCE" gcc -fdebug-types-section
	refuses s.o -fdebug-types-section
	ld -shared -o linked s.o
	reads linked
}

@test "stepping over the entries of a linked file misses no struct, in any unit" {
	local many='' more='' compiler i

	for i in {1..40}; do
		many+="struct filler$i { long first; }; typedef struct filler$i alias$i; alias$i var$i;"
		more+="struct later$i { char last; } after$i;"
	done
	for compiler in gcc clang; do
		compile one.o "$many struct twice { int a; } one; $more" $compiler
		compile two.o "$many struct twice { long b; } two; $more" $compiler
		ld -shared -z muldefs -o linked one.o two.o
		layout_exits 1 'struct twice { max-size 8 }  struct filler30 { max-size 8 }
			typedef alias25 { max-size 8 }' linked
		rules_are layout-ambiguous
		perfvet_exits 0 diff linked linked
		contains "$output" "0 of 162 structs"
	done
}

@test "a separate debug file is read directly, and through its link" {
	compile s.o "$SOURCE"
	ld -shared -o linked s.o
	objcopy --only-keep-debug linked linked.debug
	objcopy --strip-debug --add-gnu-debuglink=linked.debug linked
	reads linked.debug
	reads linked
	echo >>linked.debug
	refuses linked "linked.debug, which is missing or of another build"
}

@test "split DWARF is read with its .dwo file, and refused without" {
	compile s.o "$SOURCE" gcc -gsplit-dwarf
	reads s.o
	rm s.dwo
	refuses s.o -gsplit-dwarf
}

@test "zstd sections are read or refused, never taken for an absent struct" {
	compile s.o "$SOURCE struct long_enough { int $(printf 'member%d, ' {1..99})last; } t;"
	objcopy --compress-debug-sections=zstd s.o
	reads s.o || refuses s.o zstd
}

@test "reduced debug info is unchecked, not a missing struct" {
	echo 'struct s { int a; };' >other.h
	compile s.o '#include "other.h"
int f(struct s *p) { return p->a; }' gcc -femit-struct-debug-baseonly
	refuses s.o CONFIG_DEBUG_INFO_REDUCED
	json_holds '.findings == []'
}

@test "what has no types is refused with its cause" {
	compile s.o "$SOURCE" clang -flto=thin
	refuses s.o "LLVM bitcode"
	gcc -c s.c
	refuses s.o "no debug info"
	gcc -ggdb1 -c s.c
	refuses s.o -g1
	gzip -k s.o
	refuses s.o.gz compressed
	ar rc s.a s.o
	refuses s.a archive
	refuses s.c "neither ELF nor BTF"
	refuses absent "absent: cannot open"
	mkfifo pipe
	refuses pipe "not a regular file"
}

@test "a truncated object is refused" {
	compile s.o "$SOURCE"
	for size in 4 40 64 300 $(($(stat -c %s s.o) - 70)); do
		head -c "$size" s.o >cut.o
		refuses cut.o "cut.o: "
	done
}

@test "raw BTF needs a line size, and a verdict that depends on alignment is unchecked" {
	compile s.o "$SOURCE struct wide { long a, gap[8], b; } wide;"
	pahole --btf_encode_detached=raw s.o
	refuses raw "--line-size or --target"
	reads raw --line-size 64 --cross-check
	layout_exits 2 'struct s { same-line a b }' raw --target x86_64
	json_holds '.unchecked[0].why | contains("alignment")'
	layout_exits 2 'struct s { aligned 8 }' raw --target x86_64
	layout_exits 0 'struct s { assume-aligned 32; same-line a b }' raw --target x86_64
	layout_exits 0 'struct wide { apart a b }' raw --target x86_64
	layout_exits 1 'struct wide { same-line a b }' raw --target x86_64
	layout_exits 0 'struct wide { max-lines 2 }' raw --target s390:defconfig
}

@test "BTF in an ELF section is read, big-endian too" {
	clang --target=bpfeb -g -x c -c -o s.o - <<<"$SOURCE"
	llvm-objcopy --strip-debug s.o
	reads s.o
}

@test "a module's BTF is read with its kernel's beside it" {
	compile base.o 'struct in { long x, y; } in;'
	compile module.o 'struct in { long x, y; }; struct s { int a; struct in in; } s;'
	pahole --btf_encode_detached=vmlinux base.o
	pahole --btf_base=vmlinux --btf_encode_detached=module module.o
	layout_exits 0 'struct s { offset in.y 16 }' module --line-size 64
	rm vmlinux
	refuses module "beside it"
}

@test "a stripped module is read with its own kernel, and refused with another" {
	compile base.o 'struct in { long x, y; } in;'
	compile other.o 'struct quite_another { char name[3]; long more, and_more; } other;'
	compile module.o 'struct in { long x, y; }; struct s { int first; struct in in; } s;'
	pahole -J base.o
	pahole -J other.o
	pahole -J --btf_base=base.o module.o
	strip -g module.o
	cp base.o vmlinux
	layout_exits 0 'struct s { offset in.y 16 }' module.o
	cp other.o vmlinux
	refuses module.o "module's own kernel"
}

@test "a struct that BTF only declares is unchecked" {
	compile s.o 'struct s; struct holder { struct s *pointer; } holder;'
	pahole --btf_encode_detached=raw s.o
	layout_exits 2 'struct s { max-size 1 }' raw --line-size 64
	json_holds '.findings == [] and (.unchecked[0].why | test("only declared"))'
}

@test "types that dwz moved are read with the second file, or refused by its name" {
	local form

	echo 'struct s { char c; long a; char pad[60]; int tail; struct s *next; };' >s.h
	echo '#include "s.h"
		struct s s; int main(void) { return 0; }' >main.c
	echo 'struct own { long long z; } own;' >own.c
	for form in gnu five; do
		gcc -g main.c own.c -o $form
		gcc -g main.c -o $form.other
	done
	dwz -m gnu.debug gnu gnu.other
	dwz -5 -m five.debug five five.other
	layout_exits 1 'struct s { missing note; offset tail 72 }' gnu
	refuses five five.debug
	rm gnu.debug
	refuses gnu gnu.debug
}

@test "a base class is no hole, and a struct in a class, a namespace or a function is found" {
	echo 'struct base { char name[64]; }; struct derived : base { int b; } derived;
		namespace n { class s { public: struct nested { long a; } in; static int shared; int b; } s; }
		int f() { volatile struct local { int a, b; } l = { 1, 2 }; return l.b; }' >s.cc
	clang -gdwarf-4 -c s.cc
	layout_exits 2 'struct derived { max-holes 0 }' s.o
	json_holds '.findings == [] and (.unchecked[0].why | test("base class"))'
	layout_exits 0 'struct s { offset b 8 }; struct nested { max-size 8 }; struct local { offset b 4 }' s.o
}

@test "a name that cannot be read, a unit without types or a second BTF makes no struct absent" {
	compile s.o 'struct lengthy_name { int a; } s;'
	gcc -shared -o linked s.o
	: >empty
	objcopy --update-section .debug_str=empty linked
	layout_exits 2 'struct lengthy_name { missing note; max-size 1 }' linked
	gcc -g1 -c s.c -o thin.o
	compile full.o 'struct other { int a; } other;'
	ld -r -o both.o thin.o full.o
	layout_exits 2 'struct lengthy_name { missing note; max-size 1 }' both.o
	gcc -gbtf -c s.c full.c
	ld -r -o both.o full.o s.o
	refuses both.o "one after another"
}

@test "pahole confirms an anonymous member whose type is a typedef" {
	local type

	for type in 'struct pair' struct; do
		compile s.o "typedef $type { long a, b; } pair_t; struct s { char c; pair_t; long tail; } s;" \
			gcc -fms-extensions
		layout_exits 0 'struct s { offset b 16; offset tail 24 }' s.o --cross-check
	done
}
