// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/walk.h"

#include "base/progress.h"
#include "base/str.h"
#include "pipeline/kernels.h"
#include "pipeline/layouts.h"
#include "pipeline/pmus.h"
#include "pipeline/units.h"
#include "sparse/checker.h"

struct walk {
	struct run *run;
	struct exports *exports;
	struct pmus *pmus; /* NULL without the stage */
	struct layouts *layouts; /* likewise */
};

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
			result_cover(
				run->result, UNCHECKED,
				&(struct coverage){ stage_names[stage], name, why, name, NULL, 0 });
	}
}

/* A make that fails is the patch's fault only if it works on the base. Returns its log if so. */
static const char *failure_of_patch(struct run *run, struct tree *tree, unsigned int step,
				    struct error *err)
{
	const char *log = tree->kbuild->failure;

	if (log && step && !tree->base_prepares) {
		run_goto(run, 0);
		tree->base_prepares = prepares(run, tree, err);
		run_goto(run, step);
	}
	if (log && step && tree->base_prepares)
		return log;
	lose(run, tree, err->text);
	return NULL;
}

static void blind_step(const struct run *run, struct blame *blame, unsigned int step)
{
	struct sighting sighting = run_sighting(run, step, NULL, NULL);

	blame_step(blame, &sighting);
}

static bool changes_setup(const struct run *run, unsigned int step)
{
	return run_step_has(run, step, PATH_KCONFIG) || run_step_has(run, step, PATH_GENERATOR);
}

static void compile_step(struct walk *walk, struct tree *tree, unsigned int step)
{
	struct run *run = walk->run;
	bool must_prepare = tree->suspect ||
			    (tree->named && run->stages[STAGE_BUILD] && changes_setup(run, step));
	struct error err;

	if ((!must_prepare || prepares(run, tree, &err)) &&
	    (!tree->subjects.entries.n || units_step(run, tree, walk->exports, step, &err)))
		return;
	tree->broken = failure_of_patch(run, tree, step, &err);
	blind_step(run, tree->sparse, step);
	blind_step(run, tree->build, step);
}

static void layout_step(struct walk *walk, struct tree *tree, unsigned int step,
			const char *vmlinux)
{
	struct error err;

	if (!tree->broken && layouts_step(walk->layouts, tree, step, vmlinux, &err))
		return;
	if (!tree->broken)
		tree->broken = failure_of_patch(walk->run, tree, step, &err);
	blind_step(walk->run, tree->layout, step);
}

static void blame_make(const struct run *run, struct tree *tree, unsigned int step)
{
	SCRATCH(scratch);
	struct view view = run_view(run, step);
	struct judge judge = { .result = result_new(scratch),
			       .view = &view,
			       .target = tree->kbuild->target->name };
	struct sighting sighting = run_sighting(run, step, judge.result, NULL);

	if (tree->broken)
		judge_make(&judge, tree->broken);
	blame_step(tree->make, &sighting);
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
static void collect(struct run *run, const struct tree *tree, const struct blame *blame)
{
	SCRATCH(scratch);
	struct result *blamed = result_new(scratch);

	blame_finish(blame, run->promiser, blamed);
	vec_each(finding, &blamed->findings)
		if (tree->named || !repeats(run->result, finding))
			result_add(run->result, finding);
}

/* An option that was asked for and is not there would make every later "checked" a lie. */
static void verify_config(struct run *run, struct tree *tree)
{
	const char *name = tree->kbuild->target->name;
	struct error err;

	if (tree->lost || tree->broken || tree->kbuild->target->kind == CONFIG_ALL_MODULES ||
	    !kbuild_configure(tree->kbuild, &err))
		return;
	vec_each(line, &tree->kbuild->dropped)
		result_cover(
			run->result, UNCHECKED,
			&(struct coverage){ "build", *line,
					    "this option did not survive olddefconfig; see what "
					    "it depends on, or name a config with --target "
					    "ARCH:path/to/.config",
					    name, NULL, 0 });
}

static bool walk_step(struct walk *walk, unsigned int step, struct error *err)
{
	struct run *run = walk->run;

	run_goto(run, step);
	if (step)
		progress("patch %u/%u: %s", step, run->tip,
			 run->series.patches.at[step - 1].subject);
	else
		progress("base: %s", run->source->description);
	if (walk->pmus && !pmus_step(walk->pmus, step, err))
		return false;
	vec_each(tree, &run->trees) {
		(*tree)->broken = NULL;
		if (!(*tree)->lost)
			compile_step(walk, *tree, step);
	}
	vec_each(each, &run->trees) {
		struct tree *tree = *each;
		bool last = step == run->tip && tree->named;
		const char *vmlinux = NULL;

		if (last && !kernels_link(run, tree, &vmlinux, err))
			return false;
		if (walk->layouts && tree->named && !tree->lost)
			layout_step(walk, tree, step, vmlinux);
		blame_make(run, tree, step);
	}
	return true;
}

bool walk_series(struct run *run, struct error *err)
{
	struct view tip = run_view(run, run->tip);
	struct walk walk = { .run = run, .exports = exports_new(run->arena, run->cache, &tip) };

	if (run->stages[STAGE_PMU] && !(walk.pmus = pmus_new(run, err)))
		return false;
	if (run->stages[STAGE_LAYOUT] && !(walk.layouts = layouts_new(run, err)))
		return false;
	for (unsigned int step = 0; step <= run->tip; step++)
		if (!walk_step(&walk, step, err))
			return false;

	if (walk.pmus)
		pmus_finish(walk.pmus);
	vec_each(each, &run->trees) {
		struct tree *tree = *each;

		collect(run, tree, tree->make);
		collect(run, tree, tree->layout);
		collect(run, tree, tree->sparse);
		collect(run, tree, tree->build);
		if (tree->named &&
		    (walk.layouts || tree->subjects.entries.n || tree->linked.vmlinux))
			verify_config(run, tree);
	}
	checker_excuse(run->result);
	for (size_t i = 0; i < run->named; i++)
		if (!kernels_boot(run, run->trees.at[i], err))
			return false;
	return true;
}
