/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * spatch skips a function that uses a macro with a body, such as scoped_guard(),
 * unless the macro is named like a loop. No list of such macros stays complete,
 * so they are renamed in the copy that spatch reads. A macro that only wraps
 * statements becomes a block there, and the annotations before a function's body
 * are blanked out. Every position is kept.
 */
#ifndef PERFVET_SPATCH_RENAME_ITERATORS_H
#define PERFVET_SPATCH_RENAME_ITERATORS_H

#include "base/arena.h"

char *disguise_macros(struct arena *arena, const char *text);

#endif
