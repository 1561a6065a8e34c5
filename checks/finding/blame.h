/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Follows one stage's findings from the base through each patch, and says of
 * each finding which patch brought it and which removed it.
 */
#ifndef PERFVET_FINDING_BLAME_H
#define PERFVET_FINDING_BLAME_H

#include "finding/change.h"
#include "finding/result.h"

struct blame;

/* Lives as long as @arena, and holds only the latest findings. */
struct blame *blame_new(struct arena *arena);
/*
 * Call it for the base, as patch 0, and then for every patch in order. @result is NULL if nothing
 * was measured. A finding keeps its .hunk only if this patch is to blame for it.
 */
void blame_step(struct blame *blame, unsigned int patch, const struct changes *changes,
		const struct result *result);
/* Adds each finding with its status. A promise that never held is blamed on @manifest_patch. */
void blame_finish(const struct blame *blame, unsigned int manifest_patch, struct result *result);

#endif
