/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Takes an object tree through the series, and tells a patch that breaks make from a
 * machine that cannot run it.
 */
#ifndef PERFVET_PIPELINE_TREES_H
#define PERFVET_PIPELINE_TREES_H

#include "pipeline/review.h"

/* Made if need be. */
struct tree_state *tree_state_of(struct review *review, struct build_tree *tree);
/* Forgets all steps, and starts a track for each stage that runs in the tree. */
void tree_start(struct review *review, struct tree_state *state);
/* The stages of one scope at @step; then tree_end_step(), for what make itself has said. */
void tree_step(struct review *review, struct tree_state *state, unsigned int step,
	       enum stage_scope scope);
void tree_end_step(struct review *review, struct tree_state *state, unsigned int step);

/* All steps of a tree that the plan added to compile some files. */
void tree_walk_added(struct review *review, struct tree_state *state);
/* The findings of all its tracks, with their blame. */
struct result *tree_findings(struct arena *arena, const struct review *review,
			     const struct tree_state *state);

#endif
