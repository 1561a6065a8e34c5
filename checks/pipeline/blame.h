/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Follows one stream of findings from the base through each patch, and says of
 * each finding which patch brought it and which removed it.
 */
#ifndef PERFVET_PIPELINE_BLAME_H
#define PERFVET_PIPELINE_BLAME_H

#include "series/apply.h"
#include "tree/view.h"

struct blame;

/* What one stage saw after one patch. */
struct sighting {
	unsigned int number; /* of the patch; 0 for the base */
	const struct patch *patch; /* NULL for the base */
	const struct step *step;
	struct view before, after;

	const struct result *result; /* NULL if the stage could see nothing at all */
	const struct strv *obscured; /* files that it could not see whole; may be NULL */
};

/* Lives as long as @arena, and holds only the latest findings. */
struct blame *blame_new(struct arena *arena);
/* Call it for the base and then for every patch, in order. */
void blame_step(struct blame *blame, const struct sighting *sighting);
/* Adds each finding with its status. A promise that never held is blamed on patch @promiser. */
void blame_finish(const struct blame *blame, unsigned int promiser, struct result *result);

#endif
