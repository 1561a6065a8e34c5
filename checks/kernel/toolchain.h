/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which compiler builds a target. CC, LLVM, CROSS_COMPILE, CHECK and kbuild's K*FLAGS
 * come from the environment, as they would for make.
 */
#ifndef PERFVET_KERNEL_TOOLCHAIN_H
#define PERFVET_KERNEL_TOOLCHAIN_H

#include "base/digest.h"
#include "kernel/target.h"

struct toolchain {
	const char *compiler; /* the program itself, without ccache or distcc */
	struct strv variables; /* NAME=value, for make's command line */
	struct digest id; /* changes with any of the above, and with the programs */
};

/*
 * CROSS_COMPILE, and a CC other than clang, can serve only one architecture. They are used
 * where @primary is set, and Debian's cross compilers elsewhere.
 */
struct toolchain toolchain_choose(struct arena *arena, const struct arch *arch, bool primary);
/* The words of $CHECK, else "sparse". */
struct strv toolchain_checker(struct arena *arena);

#endif
