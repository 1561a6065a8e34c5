/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * spatch skips a function, or gives up on a file, over some ordinary kernel C: a macro with
 * a body such as scoped_guard(), a new annotation, inline assembly. No list of those stays
 * complete, so they are rewritten by their shape in the copy that spatch reads.
 */
#ifndef PERFVET_SPATCH_SIMPLIFY_H
#define PERFVET_SPATCH_SIMPLIFY_H

#include "base/arena.h"

/* Every position is kept. So is the name of an iterator that the SmPL @script declares. */
char *simplify_source(struct arena *arena, const char *text, const char *script);

#endif
