/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which files of the machine a confined program may read: those that it takes to run the
 * system's tools and the user's own. For sandbox.c alone.
 */
#ifndef PERFVET_KBUILD_VISIBLE_H
#define PERFVET_KBUILD_VISIBLE_H

#include "base/jail.h"

struct strv visible_system(struct arena *arena);
/*
 * Adds to @jail what @tools need, the paths in @flags, and $PERFVET_TOOLCHAIN. Returns the
 * PATH to use: the user's, less the folders that have nothing for the program.
 */
const char *visible_toolchain(struct arena *arena, struct jail *jail, const struct strv *tools,
			      const struct strv *flags);

#endif
