/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one loop over the stage table and the patches.
 */
#ifndef PERFVET_PIPELINE_LOOP_H
#define PERFVET_PIPELINE_LOOP_H

#include "pipeline/review.h"

/* Opens the stages of one scope. False for bad input. */
bool loop_open(struct review *review, enum stage_scope scope, struct error *err);
/* Leaves the findings, with their blame, and the stages' coverage in the review's result. */
bool loop_run(struct review *review, struct error *err);

#endif
