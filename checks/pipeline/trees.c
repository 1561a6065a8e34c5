// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/trees.h"

#include "base/progress.h"
#include "base/str.h"
#include "pipeline/units.h"

/* Whether make can prepare the tree at the workspace's view. Only a yes is remembered. */
static bool prepares(const struct run *run, const struct tree *tree, struct error *err)
{
	SCRATCH(scratch);
	struct hasher hasher;
	struct digest key;

	kbuild_hash_state(tree->kbuild, &hasher, "prepares");
	key = hasher_finish(&hasher);
	if (cache_get(scratch, run->cache, &key, NULL))
		return true;
	if (!kbuild_prepare(tree->kbuild, err))
		return false;
	cache_put(run->cache, &key, "y", 1);
	return true;
}

static void lose(struct run *run, struct tree *tree, const char *why)
{
	const char *name = tree->kbuild->target->name;

	tree->lost = true;
	for (enum stage stage = 0; stage < STAGES; stage++) {
		bool units = stage == STAGE_SPARSE || stage == STAGE_BUILD;

		if (run->stages[stage] && (units || (stage == STAGE_LAYOUT && tree->named)))
			result_cover(run->result, UNCHECKED,
				     &(struct coverage){ stage_names[stage], "the object tree", why,
							 name, NULL, .patch = 0 });
	}
}

void tree_failed(struct run *run, struct tree *tree, unsigned int step, struct error *err)
{
	const char *log = tree->kbuild->failure;

	if (log && step && !tree->base_prepares) {
		run_goto(run, 0);
		tree->base_prepares = prepares(run, tree, err);
		run_goto(run, step);
	}
	if (log && step && tree->base_prepares)
		tree->broken = log;
	else
		lose(run, tree, err->text);
}

static bool changes_setup(const struct run *run, unsigned int step)
{
	return run_step_has(run, step, PATH_KCONFIG) || run_step_has(run, step, PATH_GENERATOR);
}

void tree_compile(struct run *run, struct tree *tree, struct exports *exports, unsigned int step)
{
	bool must_prepare = tree->suspect ||
			    (tree->named && run->stages[STAGE_BUILD] && changes_setup(run, step));
	struct error err;

	tree->broken = NULL;
	if (tree->lost)
		return;
	if ((!must_prepare || prepares(run, tree, &err)) &&
	    (!tree->subjects.entries.n || units_step(run, tree, exports, step, &err)))
		return;
	tree_failed(run, tree, step, &err);
	run_blind_step(run, tree->sparse, step);
	run_blind_step(run, tree->build, step);
}

static bool changes_kconfig(const struct run *run)
{
	vec_each(path, &run->touched)
		if (path_kind(*path) == PATH_KCONFIG)
			return true;
	return false;
}

void tree_end_step(const struct run *run, struct tree *tree, unsigned int step)
{
	SCRATCH(scratch);
	struct view view = run_view(run, step);
	struct judge judge = { .result = result_new(scratch),
			       .view = &view,
			       .target = tree->kbuild->target->name };
	struct sighting sighting = run_sighting(run, step, judge.result, NULL);
	struct error ignored;

	if (tree->broken)
		judge_make(&judge, tree->broken);
	if (run->stages[STAGE_BUILD] && !tree->lost && changes_kconfig(run) &&
	    kbuild_configure(tree->kbuild, &ignored))
		judge_config(&judge, &tree->kbuild->unmet);
	blame_step(tree->make, &sighting);
}

static struct result *blamed_findings(struct arena *arena, const struct run *run,
				      const struct tree *tree)
{
	const struct blame *const blames[] = { tree->make, tree->layout, tree->sparse,
					       tree->build };
	struct result *blamed = result_new(arena);

	for (size_t i = 0; i < ARRAY_SIZE(blames); i++)
		blame_finish(blames[i], run->promiser, blamed);
	return blamed;
}

/* The ends of the series, and both sides of each patch that touches one of the tree's files. */
static bool is_key_step(const struct run *run, const struct tree *tree, unsigned int step)
{
	if (step == 0 || step == run->tip)
		return true;
	vec_each(entry, &tree->subjects.entries) {
		const struct subject *subject = entry->value;

		if (subject->claimed[step] || subject->claimed[step + 1])
			return true;
	}
	return false;
}

static void walk_steps(struct run *run, struct tree *tree, struct exports *exports, bool all)
{
	tree_start_blame(run, tree);
	for (unsigned int step = 0; step <= run->tip; step++) {
		if (all || is_key_step(run, tree, step)) {
			run_goto(run, step);
			tree_compile(run, tree, exports, step);
			tree_end_step(run, tree, step);
		} else {
			run_blind_step(run, tree->sparse, step);
			run_blind_step(run, tree->build, step);
			run_blind_step(run, tree->make, step);
		}
	}
}

static bool follows_gap(const struct run *run, const struct tree *tree, unsigned int step)
{
	return step && !is_key_step(run, tree, step - 1);
}

/*
 * Each header that a series changes costs a "make prepare" in every tree. So an added tree is
 * measured at its key steps, and at the others only to place a change that came between two.
 */
void tree_walk_added(struct run *run, struct tree *tree, struct exports *exports)
{
	SCRATCH(scratch);
	const struct result *blamed;

	if (!tree->subjects.entries.n)
		return;
	progress("%s: compiling what the targets leave out", tree->kbuild->target->name);
	walk_steps(run, tree, exports, false);
	blamed = blamed_findings(scratch, run, tree);
	vec_each(finding, &blamed->findings) {
		if (follows_gap(run, tree, finding->introduced_by) ||
		    follows_gap(run, tree, finding->fixed_by)) {
			walk_steps(run, tree, exports, true);
			return;
		}
	}
}

static bool repeats(const struct result *result, const struct finding *finding)
{
	vec_each(known, &result->findings)
		if (str_eq(known->rule, finding->rule) && str_eq(known->file, finding->file) &&
		    known->line == finding->line && str_eq(known->symbol, finding->symbol) &&
		    str_eq(known->key, finding->key) && known->status == finding->status &&
		    !str_eq(known->target, finding->target))
			return true;
	return false;
}

/* A tree that perfvet added itself says only what no earlier tree has said. */
static void collect(struct run *run, const struct tree *tree)
{
	SCRATCH(scratch);
	const struct result *blamed = blamed_findings(scratch, run, tree);

	vec_each(finding, &blamed->findings)
		if (tree->named || !repeats(run->result, finding))
			result_add(run->result, finding);
}

static bool moved_from(const struct finding *now, const struct finding *old)
{
	return now->status == STATUS_NEW && old->status == STATUS_FIXED &&
	       old->fixed_by == now->introduced_by && !str_eq(old->target, now->target) &&
	       !str_eq(old->file, now->file) && str_eq(old->rule, now->rule) && old->symbol &&
	       str_eq(old->symbol, now->symbol) && str_eq(old->key, now->key) &&
	       str_eq(old->source, now->source);
}

/* A function that moves to a file of another tree is gone from one and new in the other. */
static void join_moves(struct result *result)
{
	size_t kept = 0;

	vec_each(old, &result->findings) {
		vec_each(now, &result->findings) {
			if (!old->rule || !now->rule || !moved_from(now, old))
				continue;
			now->status = old->introduced_by ? STATUS_NEW : STATUS_EXISTING;
			now->introduced_by = old->introduced_by;
			now->hunk = old->hunk;
			now->hunk_line = old->hunk_line;
			old->rule = NULL;
		}
	}
	vec_each(finding, &result->findings)
		if (finding->rule)
			result->findings.at[kept++] = *finding;
	result->findings.n = kept;
}

void trees_collect(struct run *run)
{
	vec_each(tree, &run->trees)
		collect(run, *tree);
	join_moves(run->result);
}
