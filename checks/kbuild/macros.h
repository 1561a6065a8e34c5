/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the preprocessor defines when one file of the tree is swapped for another text.
 */
#ifndef PERFVET_KBUILD_MACROS_H
#define PERFVET_KBUILD_MACROS_H

#include "kbuild/compile_cmd.h"

/* The output of "cc -E -dM" on @cmd, with @text in the place of @file; "" if that fails. */
const char *macros_with(struct arena *arena, struct kbuild *kbuild, const struct compile_cmd *cmd,
			const char *file, const char *text, struct error *err);

#endif
