/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The stages that read only the source. They need no kbuild, so a second process measures them
 * while the other stages run, and leaves their results in the cache.
 */
#ifndef PERFVET_PIPELINE_SOURCE_STAGES_H
#define PERFVET_PIPELINE_SOURCE_STAGES_H

#include "pipeline/review.h"

/* NULL if there is nothing to gain by a second process. */
struct worker *source_stages_start(struct review *review);
/* Measures what the cache still lacks, and adds the findings and coverage to the result. */
bool source_stages_finish(struct review *review, struct worker *worker, struct error *err);
/* Adds to the options' .fix, for the findings that fail the review. */
bool source_stages_fix(struct review *review, struct error *err);

#endif
