// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/units.h"

#include <stdlib.h>

#include "base/str.h"
#include "pipeline/load.h"
#include "stages/sparse/checker.h"

struct batch {
	struct unit *at;
	size_t n, cap;
};

/* If make itself fails, the measurements will say so. */
static bool is_refused(struct run *run)
{
	struct error ignored;
	bool accepted = true;

	run_goto(run, 0);
	if (run->changes_code)
		kbuild_accepts_checker(run->trees.at[0]->kbuild, &accepted, &ignored);
	return !accepted;
}

static bool find_checker(struct run *run, struct error *err)
{
	const char *named = getenv("CHECK");

	if (!checker_selftest(err))
		return false;
	if (!is_refused(run))
		return true;
	if (toolchain_use_own_sparse() && !is_refused(run))
		return checker_selftest(err);
	if (named && *named)
		return error_set(err,
				 "this kernel's kbuild refuses CHECK=%s as too old; without CHECK, "
				 "'%s' builds a sparse that it takes",
				 named, load_setup_command(run));
	return error_set(
		err,
		"this kernel's kbuild refuses the installed sparse as too old; '%s' builds "
		"a newer one, or CHECK= names your own",
		load_setup_command(run));
}

static void vet_clang(struct run *run)
{
	if (!toolchain_wants_clang(run->arena))
		return;
	for (size_t i = 0; i < run->named; i++) {
		const struct target *target = run->trees.at[i]->kbuild->target;
		unsigned int major = toolchain_missing_clang(target->arch);

		if (major)
			result_note(
				run->result,
				"For %s this kernel needs clang %u or later; '%s' installs one.",
				target->name, major, load_setup_command(run));
	}
}

void units_vet_checker(struct run *run)
{
	struct error err;

	vet_clang(run);
	if (!run->stages[STAGE_SPARSE] || find_checker(run, &err))
		return;
	result_gap(run->result, CAUSE_TOOL_FAILED,
		   (struct coverage){ "sparse", "sparse", .why = err.text });
	run->stages[STAGE_SPARSE] = false;
}

void units_try_tools(struct run *run)
{
	struct error err;

	vec_each(tree, &run->trees)
		if (!kbuild_prepare((*tree)->kbuild, &err))
			result_gap(run->result, CAUSE_TOOL_FAILED,
				   (struct coverage){ "build", (*tree)->kbuild->target->name,
						      .why = err.text });
	run->changes_code = true;
	run->stages[STAGE_SPARSE] = !run->result->coverage[UNCHECKED].n;
	units_vet_checker(run);
}

static void ask(struct arena *arena, struct batch *batch, const char *file, enum unit_tool tool)
{
	*vec_add(arena, batch) = (struct unit){ .file = file, .tool = tool };
}

static struct batch units_of(struct arena *arena, const struct run *run, const struct tree *tree)
{
	struct batch batch = { 0 };

	vec_each(entry, &tree->subjects.entries) {
		const struct subject *subject = entry->value;
		enum depth depth = run->stages[STAGE_BUILD] ? subject->depth : DEPTH_NONE;

		if (subject->sparse && run->stages[STAGE_SPARSE])
			ask(arena, &batch, subject->file, UNIT_SPARSE);
		if (depth == DEPTH_SYNTAX)
			ask(arena, &batch, subject->file, UNIT_SYNTAX);
		if (depth == DEPTH_OBJECT) {
			ask(arena, &batch, subject->file, UNIT_COMPILE);
			ask(arena, &batch, subject->file, UNIT_DOC);
		}
	}
	return batch;
}

static void conclude(struct run *run, struct blame *blame, struct result **first,
		     const struct judge *judge, unsigned int step)
{
	struct sighting sighting = run_sighting(run, step, judge->result, &judge->obscured);

	blame_step(blame, &sighting);
	if (!step) {
		*first = result_new(run->arena);
		result_absorb_evidence(*first, judge->result);
	}
	run_take_coverage(run, step, *first, judge->result);
}

bool units_step(struct run *run, struct tree *tree, struct exports *exports, unsigned int step,
		struct error *err)
{
	SCRATCH(scratch);
	struct view view = run_view(run, step);
	struct judge sparse = { .result = result_new(scratch),
				.view = &view,
				.target = tree->kbuild->target->name };
	struct judge build = sparse;
	struct batch units = units_of(scratch, run, tree);

	build.result = result_new(scratch);
	if (!units_run(scratch, tree->kbuild, units.at, units.n, err))
		return false;
	vec_each(unit, &units) {
		if (unit->tool == UNIT_SPARSE)
			judge_sparse(&sparse, unit);
		else
			judge_compiler(&build, unit);
		if (unit->undefined &&
		    !exports_judge(exports, &build, tree->kbuild->target->arch, unit, err))
			return false;
	}
	conclude(run, tree->sparse, &tree->first_sparse, &sparse, step);
	conclude(run, tree->build, &tree->first_build, &build, step);
	return true;
}
