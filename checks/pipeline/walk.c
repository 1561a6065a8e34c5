// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/walk.h"

#include "base/progress.h"
#include "configs/plan.h"
#include "pipeline/header_users.h"
#include "pipeline/kernels.h"
#include "pipeline/layouts.h"
#include "pipeline/pmus.h"
#include "pipeline/trees.h"
#include "pipeline/units.h"
#include "stages/sparse/checker.h"

struct walk {
	struct run *run;
	struct exports *exports;
	struct layouts *layouts; /* NULL without the stage */
};

static void layout_step(struct walk *walk, struct tree *tree, unsigned int step,
			const char *vmlinux)
{
	struct error err;

	if (!tree->broken && layouts_step(walk->layouts, tree, step, vmlinux, &err))
		return;
	if (!tree->broken)
		tree_failed(walk->run, tree, step, &err);
	run_blind_step(walk->run, tree->layout, step);
}

/* An option that was asked for and is not there would make every "checked" a lie. */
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
					    name, NULL, .patch = 0 });
}

static bool walk_named(struct walk *walk, struct tree *tree, unsigned int step, struct error *err)
{
	struct run *run = walk->run;
	const char *vmlinux = NULL;

	tree_compile(run, tree, walk->exports, step);
	if (step == run->tip && !kernels_link(run, tree, &vmlinux, err))
		return false;
	if (walk->layouts && !tree->lost)
		layout_step(walk, tree, step, vmlinux);
	tree_end_step(run, tree, step);
	if (step == run->tip && (walk->layouts || tree->subjects.entries.n || tree->linker))
		verify_config(run, tree);
	return true;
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
	for (size_t i = 0; i < run->named; i++)
		if (!walk_named(walk, run->trees.at[i], step, err))
			return false;
	return true;
}

bool walk_series(struct run *run, struct error *err)
{
	struct view tip = run_view(run, run->tip);
	struct walk walk = { .run = run, .exports = exports_new(run->arena, run->cache, &tip) };
	struct pmus *pmus = NULL;

	if (run->stages[STAGE_LAYOUT]) {
		walk.layouts = layouts_new(run, err);
		if (!walk.layouts)
			return false;
	}
	kernels_start(run);
	if (run->stages[STAGE_PMU]) {
		pmus = pmus_start(run, err);
		if (!pmus)
			return false;
	}
	units_vet_checker(run);
	if (!plan_units(run, err))
		return false;
	kernels_start(run);
	for (size_t i = run->named; i < run->trees.n; i++)
		tree_walk_added(run, run->trees.at[i], walk.exports);
	for (unsigned int step = 0; step <= run->tip; step++)
		if (!walk_step(&walk, step, err))
			return false;
	for (size_t i = 0; i < run->named; i++)
		if (!bystanders_check(run, run->trees.at[i], walk.exports, err))
			return false;

	if (pmus && !pmus_finish(pmus, err))
		return false;
	trees_collect(run);
	checker_excuse(run->result);
	for (size_t i = 0; i < run->named; i++)
		if (!kernels_boot(run, run->trees.at[i], err))
			return false;
	return true;
}
