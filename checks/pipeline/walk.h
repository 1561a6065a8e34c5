/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Plans, then walks from the base to the tip, and runs every stage at each step.
 */
#ifndef PERFVET_PIPELINE_WALK_H
#define PERFVET_PIPELINE_WALK_H

#include "pipeline/run.h"

/* Leaves the findings, with their blame, in the run's result. */
bool walk_series(struct run *run, struct error *err);

#endif
