/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sparse and build stages, in one object tree at one patch.
 */
#ifndef PERFVET_PIPELINE_UNITS_H
#define PERFVET_PIPELINE_UNITS_H

#include "pipeline/run.h"
#include "stages/build/exports.h"

/* Drops the sparse stage, as unchecked, if the tool does not work or kbuild would not use it. */
void units_vet_checker(struct run *run);
/* Prepares each tree and vets the checker, as a review would. What fails is unchecked. */
void units_try_tools(struct run *run);
/* Measures and blames. On failure see .failure of the tree's kbuild. */
bool units_step(struct run *run, struct tree *tree, struct exports *exports, unsigned int step,
		struct error *err);

#endif
