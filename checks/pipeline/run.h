/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The state of one review, shared by the files of pipeline/.
 */
#ifndef PERFVET_PIPELINE_RUN_H
#define PERFVET_PIPELINE_RUN_H

#include "kbuild/link.h"
#include "pipeline/blame.h"
#include "pipeline/check.h"

/* How far the build stage takes a file. */
enum depth { DEPTH_NONE, DEPTH_SYNTAX, DEPTH_OBJECT };

/* A file that one object tree checks at every patch. */
struct subject {
	const char *file;
	bool sparse;
	enum depth depth;
	bool *claimed; /* by step: the patch touches it, or a header that it stands for */
};

/* An object tree, and what is measured in it. */
struct tree {
	struct kbuild *kbuild;
	bool named; /* a target that was asked for, and not one added to compile something */
	bool runs_change; /* it compiles perf code that the series changes */
	bool suspect; /* make failed in it during planning */
	bool base_prepares;
	bool lost; /* it cannot be used, and the result says why */
	struct strv flips; /* config lines that set it apart from a stock target */
	const char *broken; /* the log of make, if the present patch makes it fail */
	struct kbuild *linker; /* the same target in the other workspace */
	struct linked linked;
	struct worker *linking; /* the process that builds its kernel ahead of need */
	struct map subjects;
	struct blame *make, *sparse, *build, *layout;
	struct result *first_sparse, *first_build, *first_layout; /* at the base */
};

struct run {
	struct arena *arena;
	struct cache *cache;
	const struct check_options *options;
	struct result *result;
	bool stages[STAGES]; /* those that are asked for, needed and able to run */
	struct digest program; /* of perfvet itself */

	const char *kernel; /* as --kernel would name it */
	struct strv series_specs;
	struct series series;
	const struct source *source;
	struct steps steps;
	unsigned int tip; /* the number of the last step */
	struct strv touched;
	bool changes_code, changes_perf;
	bool changes_headers; /* public headers, or what configures them */

	unsigned int promiser; /* the last patch of a series with a manifest; else 0 */
	struct strv promised;
	bool boot_all;

	struct sandbox sandbox;
	struct workspace steps_space, link_space;
	VEC(struct tree *) trees; /* the named ones come first */
	size_t named;
};

/* The kernel after patch @step. */
struct view run_view(const struct run *run, unsigned int step);
/* Moves the workspace there, once something needs it. */
void run_goto(struct run *run, unsigned int step);
struct sighting run_sighting(const struct run *run, unsigned int step, const struct result *result,
			     const struct strv *obscured);
/* Takes @blame past a step at which nothing was measured. */
void run_blind_step(const struct run *run, struct blame *blame, unsigned int step);
bool run_step_has(const struct run *run, unsigned int step, enum path_kind kind);

/* A kbuild for @target, with the manifests' config lines and then @extra. */
struct kbuild *run_kbuild(struct run *run, struct workspace *workspace, const struct target *target,
			  const struct strv *extra, struct error *err);
/* The tree of that target's name, made if need be. */
struct tree *run_tree(struct run *run, const struct target *target, const struct strv *extra,
		      struct error *err);
/* The same for the small config of @arch, or its allmodconfig. */
struct tree *run_stock_tree(struct run *run, const struct arch *arch, enum config_kind kind,
			    struct error *err);
void tree_start_blame(const struct run *run, struct tree *tree);
struct subject *tree_subject(struct run *run, struct tree *tree, const char *file);

/* A second process answers through the cache, which --no-cache or a full disk rules out. */
bool run_cache_works(const struct run *run);
/* A stage's whole result at one step, kept from an earlier run. NULL on a miss. */
struct result *run_recall(struct arena *arena, const struct run *run, const struct digest *key);
void run_remember(const struct run *run, const struct digest *key, const struct result *result);

/*
 * Takes a measurement's coverage into the result. Of a step before the tip, only what says
 * that a tool failed. Code that the base could not have checked either (@first), and that
 * the series leaves alone, is not applicable.
 */
void run_take_coverage(struct run *run, unsigned int step, const struct result *first,
		       const struct result *measured);

#endif
