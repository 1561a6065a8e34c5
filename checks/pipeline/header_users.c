// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/header_users.h"

#include "base/progress.h"
#include "base/str.h"
#include "configs/plan.h"
#include "kbuild/unit.h"
#include "pipeline/trees.h"

struct units {
	struct unit *at;
	size_t n, cap;
};

static bool is_perf_header(const char *path, const struct arch *arch)
{
	return path && path_is_public_header(path) && path_is_perf(path) &&
	       !path_is_other_arch(path, arch->folder);
}

static bool changes_header(const struct run *run, unsigned int step, const struct arch *arch)
{
	vec_each(change, &run->steps.steps.at[step].changes)
		if (is_perf_header(change->old_path, arch))
			return true;
	return false;
}

static bool is_compiled(const struct run *run, const char *file, const struct arch *arch)
{
	vec_each(entry, &run->result->coverage[CHECKED])
		if (str_eq(entry->what, file) && str_eq(entry->stage, "build") &&
		    str_starts(entry->target ? entry->target : "", arch->name))
			return true;
	return false;
}

static struct units find_bystanders(struct arena *arena, const struct run *run,
				    const struct arch *arch)
{
	struct strv files = plan_perf_files(arena, run, arch);
	struct units units = { 0 };

	vec_each(file, &files)
		if (!strv_has(&run->touched, *file) && !is_compiled(run, *file, arch))
			*vec_add(arena, &units) =
				(struct unit){ .file = *file, .tool = UNIT_SYNTAX };
	return units;
}

static void follow(struct run *run, struct tree *tree, const char *file)
{
	struct subject *subject = tree_subject(run, tree, file);

	if (subject->depth == DEPTH_NONE)
		subject->depth = DEPTH_SYNTAX;
	for (unsigned int step = 1; step <= run->tip; step++)
		subject->claimed[step] |= changes_header(run, step, tree->kbuild->target->arch);
}

static void check_in(struct run *run, struct tree *tree, struct exports *exports)
{
	SCRATCH(scratch);
	const struct target *target = tree->kbuild->target;
	struct units units = find_bystanders(scratch, run, target->arch);
	size_t followed = 0, left_out = 0;
	struct error ignored;
	bool ran;

	progress("%s: checking the drivers that the series leaves alone", target->name);
	run_goto(run, run->tip);
	/* If make fails, the walk will say why. */
	ran = units_run(scratch, tree->kbuild, units.at, units.n, &ignored);
	vec_each(unit, &units) {
		if (!ran || unit->trouble || unit->failed || *unit->output) {
			follow(run, tree, unit->file);
			followed++;
		} else if (unit->left_out) {
			left_out++;
		} else {
			result_cover(run->result, CHECKED,
				     &(struct coverage){ "build", unit->file, NULL, target->name,
							 unit->file, .patch = 0 });
		}
	}
	if (left_out)
		result_note(run->result,
			    "The series changes a header of perf. The drivers that %s cannot build "
			    "were not compiled against it; --target names other architectures.",
			    target->arch->name);
	if (followed)
		tree_walk_added(run, tree, exports);
}

bool bystanders_check(struct run *run, struct tree *named, struct exports *exports,
		      struct error *err)
{
	const struct arch *arch = named->kbuild->target->arch;
	bool wanted = false;
	struct tree *tree;

	for (unsigned int step = 1; step <= run->tip; step++)
		wanted |= changes_header(run, step, arch);
	if (!wanted || !run->stages[STAGE_BUILD] || named->lost || named->broken)
		return true;
	tree = run_stock_tree(run, arch, CONFIG_ALL_MODULES, err);
	if (tree && !tree->named && !tree->lost)
		check_in(run, tree, exports);
	return tree != NULL;
}
