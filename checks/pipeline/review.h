/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The state of one review, shared by the files of pipeline/.
 */
#ifndef PERFVET_PIPELINE_REVIEW_H
#define PERFVET_PIPELINE_REVIEW_H

#include "finding/blame.h"
#include "pipeline/check.h"
#include "stages/stage.h"

/* One stage in one object tree, or on the source, followed from the base to the tip. */
struct track {
	struct stage_run *run; /* NULL for what make itself says */
	struct blame *blame;
	struct result *base; /* as it was measured there */
	struct result *coverage; /* what counts of all steps so far */
	bool further; /* its tree has only further forms of what others compile */
};

/* What the pipeline knows of a tree of the plan. */
struct tree_state {
	struct build_tree *tree;
	VEC(struct track) tracks;
	struct track make;
	bool lost; /* it cannot be used, and the result says why */
	bool used; /* its compiler has had work */

	bool boots; /* the stages that run a kernel are due on this one */
	struct objtree *linker; /* the same target in the other workspace */
	struct linked linked;
	struct worker *linking; /* builds its kernel ahead of need */
};

struct review {
	struct arena *arena;
	struct cache *cache;
	const struct check_options *options;
	struct result *result;

	const char *kernel; /* as --kernel would name it */
	struct series series;
	struct steps steps;
	struct series_scope scope;
	unsigned int manifest_patch; /* the last of a series with a manifest; else 0 */

	struct sandbox sandbox;
	struct workspace steps_space, link_space;
	struct build_plan plan;
	struct stage_setup setup;
	VEC(struct stage_run) runs; /* the stages that were asked for */
	VEC(struct tree_state *) trees; /* in the order of the plan's */
	struct map announced;
	struct driver_review *drivers; /* NULL if no driver is to be run */
};

static inline bool stage_runs(const struct stage_run *run, enum stage_scope scope)
{
	return run->stage->scope == scope && !run->cause;
}

static inline bool stage_takes(const struct stage_run *run, const struct planned_file *file)
{
	return run->stage->compiles ? file->depth != DEPTH_NONE : file->for_checker;
}

#endif
