/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One step of one stage: its result, from the cache if it can be, and what that adds to the
 * blame and to the coverage. These policies are the same for every stage.
 */
#ifndef PERFVET_PIPELINE_TRACK_H
#define PERFVET_PIPELINE_TRACK_H

#include "pipeline/review.h"

struct track track_new(const struct review *review, struct stage_run *run);

/* NULL if the stage fails. With @err NULL nothing is measured, and NULL is a miss. */
struct result *track_measure(struct arena *arena, struct stage_run *run,
			     const struct stage_input *input, struct error *err);
/* Whether @result would be the same another time: no tool and no build has failed. */
bool track_is_lasting(const struct result *result);

/* Call it for every step in order. @tree is NULL on the source, @result if nothing was measured. */
void track_step(const struct review *review, struct track *track, const struct build_tree *tree,
		unsigned int step, struct result *result);
/* The findings with their blame. */
struct result *track_findings(struct arena *arena, const struct review *review,
			      const struct track *track);

#endif
