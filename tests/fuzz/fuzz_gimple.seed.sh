#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Seed: the dump of a function with a call, a loop, a bit-field, a cast and an asm.
set -euo pipefail
gcc -O2 -fno-tree-forwprop -fdump-tree-profile_estimate="$1/dump" -S -o /dev/null -x c - <<'END'
struct s { union { long a; unsigned long on : 1; }; long slots[8]; };
static __attribute__((noinline)) void g(long *p) { *(volatile char *)p = 1; }
void f(struct s *p, int n)
{
	for (long *at = p->slots; n--; at++)
		g(at);
	if (p->on)
		__asm__ volatile("nop\n" : "+m"(p->slots[2]));
	__builtin_memset(p, 0, 24);
}
END
