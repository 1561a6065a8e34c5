/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the text of an #if suggests about where it holds. These are only hints for
 * the search: the preprocessor has the last word.
 */
#ifndef PERFVET_CONFIGS_CONDITIONS_H
#define PERFVET_CONFIGS_CONDITIONS_H

#include "configs/plan.h"

/* The outermost directive of @conditions whose block is not in @live; "" if there is none. */
const char *conditions_first_dead(struct arena *arena, const char *conditions,
				  const struct strv *live);
/* Adds the CONFIG_ options that @directive mentions. */
void conditions_options(struct arena *arena, const char *directive, struct strv *options);
/* Whether @directive could come out otherwise on @arch. */
bool conditions_may_change(const struct build_plan *plan, const char *directive,
			   const struct arch *arch, bool *may, struct error *err);
/*
 * Gives @entry a cause if perfvet has no check for that block of its file: it is dead, or for no target.
 * @live are the blocks that some config compiles.
 */
bool conditions_excuse(const struct build_plan *plan, const char *conditions,
		       const struct strv *live, struct plan_entry *entry, struct error *err);

#endif
