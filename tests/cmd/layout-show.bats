#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# perfvet show and perfvet diff.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/layout

OLD='struct s { int a; long b; char name[40]; long c, d, e, f; short old; } s;
struct same { void *p; union { int x; unsigned y:3; }; } same;'

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
	compile old.o "$OLD"
}

@test "show draws lines, holes, padding and straddling members" {
	compile s.o 'struct s { int a; long b; char name[56]; unsigned on:1, mode:3; } s;'
	perfvet_exits 0 show s.o s
	diff - <(echo "$output") <<-'END'
		struct s (s.c:1)
		size 80, 4 in holes; 64-byte lines: 2
		alignment 8 (inferred from the ABI): this is 1 of 8 possible starts in a line

		 offset     size
		--- line 0 (byte 0) ---
		      0        4  |#               |  a     int
		      4        4  | .              |  (hole)
		      8        8  |  ##            |  b     long int
		     16       56  |    ############>  name  char[56]  <- straddles lines 0-1
		--- line 1 (byte 64) ---
		     72:0     1b  |  #             |  on    unsigned int
		     72:1     3b  |  #             |  mode  unsigned int
		     73        7  |  ..            |  (padding)
	END
}

@test "show refuses an absent or ambiguous struct" {
	perfvet_exits 2 show old.o absent
	contains "$stderr" "struct absent is not in old.o"
	compile other.o 'struct s { char other; } t;'
	ld -r -o both.o old.o other.o
	perfvet_exits 2 show both.o s
	contains "$stderr" "--in FILE"
	perfvet_exits 0 show both.o 'struct s' --in other.c --format json
	json_holds '.structs[0].after.members == [{name: "other", offset: 0, size: 1, type: "char"}]'
}

@test "the starting contract holds, with its suggestions too, until the struct grows" {
	compile s.o 'struct s { int a, b; long c; short d, e; } s;'
	perfvet_exits 0 show s.o s --contract
	local contract=${output//# same-line/same-line}

	contains "$contract" "same-line a b"
	layout_exits 0 "$contract" s.o
	compile s.o 'struct s { int a, added, b; long c; short d, e; } s;'
	layout_exits 1 "$contract" s.o
}

@test "show --cross-check compares every struct, and fails if pahole differs" {
	perfvet_exits 0 show --cross-check old.o
	contains "$output" "2 structs agree"
	fake_tool pahole "$(command -v pahole) \"\$@\" | sed '/ b;/s/ 8 / 9 /'"
	perfvet_exits 2 show --cross-check old.o
	contains "$output" "it has b at byte 9"
}

@test "diff tells what is new, gone, moved and across a line" {
	compile new.o 'struct s { int a; long b, added; char name[44]; long c, d, e, f; } s;'
	perfvet_exits 0 diff old.o new.o s
	diff - <(echo "$output") <<-'END'
		struct s
		  the size went from 96 to 104 bytes
		  the slab size, from kmalloc(), went from 96 to 128 bytes
		  old is gone: it had 2 bytes at 88
		  added is new: 8 bytes at 16
		  name moved from 16 to 24 and went from 40 bytes to 44 bytes
		  4 members, c to f, moved by +16 bytes
		  name now straddles lines 0 and 1
		  crossed into another line: c (0 to 1)
		1 of 1 structs changed (64-byte lines, counted from the struct's start)
	END
	perfvet_exits 1 diff old.o new.o --exit-code --format json
	json_holds '[.structs[] | .struct] == ["s", "same"] and .structs[1].after == null'
	perfvet_exits 2 diff old.o new.o absent
}

@test "diff sees no change between gcc's and clang's spelling" {
	compile clang.o "$OLD" clang
	perfvet_exits 0 diff old.o clang.o --exit-code
	contains "$output" "0 of 2 structs changed"
}
