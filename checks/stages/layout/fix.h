/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What would make a broken statement hold. Each edit that is offered was tried on
 * a copy of the struct, laid out again, and tested at every start.
 */
#ifndef PERFVET_STAGES_LAYOUT_FIX_H
#define PERFVET_STAGES_LAYOUT_FIX_H

#include "stages/layout/constraint.h"

/* Sentences, or NULL if there is nothing more exact to say than the rule does. */
const char *fix_lines(struct arena *arena, const struct statement *statement,
		      const struct type *type, const struct placement *placement);
/* The same for a struct that is too large or has too many holes. */
const char *fix_holes(struct arena *arena, const struct type *type);

#endif
