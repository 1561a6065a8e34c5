/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which compiler builds a target. CC, LLVM, CROSS_COMPILE, CHECK and kbuild's K*FLAGS
 * come from the environment, as they would for make.
 */
#ifndef PERFVET_KBUILD_TOOLCHAIN_H
#define PERFVET_KBUILD_TOOLCHAIN_H

#include "base/digest.h"
#include "kbuild/target.h"

struct toolchain {
	const char *compiler; /* the program itself, without ccache or distcc */
	struct strv variables; /* NAME=value, for make's command line */
	struct digest id; /* changes with any of the above, and with the programs */
};

/*
 * CROSS_COMPILE, and a CC other than clang, can serve only one architecture. They are used
 * where @primary is set, and Debian's cross compilers elsewhere. With @clang, CC is a clang
 * that is new enough, if there is one.
 */
struct toolchain toolchain_choose(struct arena *arena, const struct arch *arch, bool primary,
				  bool clang);
/* The words of $CHECK, else "sparse", or its path after toolchain_use_own_sparse(). */
struct strv toolchain_checker(struct arena *arena);

/*
 * Names this process's kernel. From then on, where plain "clang" is asked for and is too old
 * for that tree, a clang-N that is new enough takes its place.
 */
void toolchain_set_kernel(const char *root);
/* Whether LLVM or CC asks for plain "clang". */
bool toolchain_wants_clang(struct arena *arena);
/* Whether some clang on PATH is new enough for the kernel. */
bool toolchain_has_clang(const struct arch *arch);
/* The major version that the kernel needs, if no clang on PATH has it; else 0. */
unsigned int toolchain_missing_clang(const struct arch *arch);

/* Where "perfvet setup" puts the sparse that it builds; outside the cache. NULL without HOME. */
const char *toolchain_own_sparse(struct arena *arena);
/* Makes that one this process's checker. False if there is none, or if $CHECK names another. */
bool toolchain_use_own_sparse(void);

#endif
