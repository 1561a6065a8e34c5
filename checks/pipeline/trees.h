/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Takes one object tree through a step, and tells a patch that breaks make from a
 * machine that cannot run it.
 */
#ifndef PERFVET_PIPELINE_TREES_H
#define PERFVET_PIPELINE_TREES_H

#include "pipeline/run.h"
#include "stages/build/exports.h"

/* The sparse and build stages at @step, where the workspace must be. */
void tree_compile(struct run *run, struct tree *tree, struct exports *exports, unsigned int step);
/* Accounts for a step of @tree that failed with @err: the tree is then .broken or .lost. */
void tree_failed(struct run *run, struct tree *tree, unsigned int step, struct error *err);
/* Ends @step: blames a make that failed in it. */
void tree_end_step(const struct run *run, struct tree *tree, unsigned int step);

/* All steps of a tree that perfvet added to compile some files. */
void tree_walk_added(struct run *run, struct tree *tree, struct exports *exports);
/* Adds the findings of every tree to the run's result. */
void trees_collect(struct run *run);

#endif
