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

static void ask_object(struct arena *arena, struct batch *batch, const char *file)
{
	ask(arena, batch, file, UNIT_COMPILE);
	ask(arena, batch, file, UNIT_DOC);
}

/*
 * An object costs several times a syntax check. So a file that was clean, and that this patch
 * does not claim, is compiled only if its syntax check has something to say. A module always is,
 * for its symbols: another file's patch can take an export away.
 */
static struct batch first_batch(struct arena *arena, const struct run *run, const struct tree *tree,
				unsigned int step)
{
	struct batch batch = { 0 };

	vec_each(entry, &tree->subjects.entries) {
		const struct subject *subject = entry->value;

		if (subject->sparse && run->stages[STAGE_SPARSE])
			ask(arena, &batch, subject->file, UNIT_SPARSE);
		if (subject->depth == DEPTH_NONE || !run->stages[STAGE_BUILD])
			continue;
		if (subject->depth == DEPTH_OBJECT &&
		    (!step || subject->claimed[step] || !subject->quiet))
			ask_object(arena, &batch, subject->file);
		else
			ask(arena, &batch, subject->file, UNIT_SYNTAX);
	}
	return batch;
}

static bool needs_object(const struct tree *tree, const struct unit *unit)
{
	const struct subject *subject = map_get(&tree->subjects, unit->file);

	return unit->tool == UNIT_SYNTAX && subject->depth == DEPTH_OBJECT &&
	       (unit->left_out || unit->trouble || *unit->output);
}

static bool judge_build(struct tree *tree, struct exports *exports, struct judge *judge,
			const struct unit *unit, struct error *err)
{
	struct subject *subject = map_get(&tree->subjects, unit->file);
	size_t before = judge->result->findings.n;

	judge_compiler(judge, unit);
	if (unit->undefined &&
	    !exports_judge(exports, judge, tree->kbuild->target->arch, unit, err))
		return false;
	if (unit->tool == UNIT_COMPILE)
		subject->quiet = !unit->left_out && !unit->trouble && !unit->module.n &&
				 judge->result->findings.n == before;
	subject->quiet &= !*unit->output;
	return true;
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
	struct batch first = first_batch(scratch, run, tree, step), second = { 0 };

	build.result = result_new(scratch);
	if (!units_run(scratch, tree->kbuild, first.at, first.n, err))
		return false;
	vec_each(unit, &first)
		if (needs_object(tree, unit))
			ask_object(scratch, &second, unit->file);
	if (second.n && !units_run(scratch, tree->kbuild, second.at, second.n, err))
		return false;

	vec_each(unit, &first) {
		if (unit->tool == UNIT_SPARSE)
			judge_sparse(&sparse, unit);
		else if (!needs_object(tree, unit) &&
			 !judge_build(tree, exports, &build, unit, err))
			return false;
	}
	vec_each(unit, &second)
		if (!judge_build(tree, exports, &build, unit, err))
			return false;
	conclude(run, tree->sparse, &tree->first_sparse, &sparse, step);
	conclude(run, tree->build, &tree->first_build, &build, step);
	return true;
}
