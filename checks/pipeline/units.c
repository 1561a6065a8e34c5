// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/units.h"

#include "base/str.h"
#include "sparse/checker.h"

struct batch {
	struct unit *at;
	size_t n, cap;
};

void units_vet_checker(struct run *run)
{
	struct error err;
	bool accepted = true;

	if (!run->stages[STAGE_SPARSE])
		return;
	if (checker_selftest(&err)) {
		/* If make itself fails, the measurements will say so. */
		run_goto(run, 0);
		if (run->changes_code)
			kbuild_accepts_checker(run->trees.at[0]->kbuild, &accepted, &err);
		if (accepted)
			return;
		error_set(&err,
			  "this kernel's kbuild refuses the installed sparse as too old; build "
			  "a current one from git.kernel.org and name it with CHECK=, or leave "
			  "the stage out with --only layout,pmu,build,boot");
	}
	result_unchecked(run->result, "sparse", "sparse", err.text);
	run->stages[STAGE_SPARSE] = false;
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
