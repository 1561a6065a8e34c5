// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/header_users.h"

#include "base/progress.h"
#include "base/str.h"
#include "pipeline/track.h"
#include "pipeline/trees.h"

static bool changes_header(const struct review *review, unsigned int step, const struct arch *arch)
{
	vec_each(change, scope_changes(&review->scope, step))
		if (change->old_path && path_is_public_header(change->old_path) &&
		    path_is_perf(change->old_path) &&
		    !path_is_other_arch(change->old_path, arch->folder))
			return true;
	return false;
}

static bool lists(const struct result *result, enum coverage_kind kind, const char *file)
{
	vec_each(entry, &result->coverage[kind])
		if (str_eq(entry->what, file))
			return true;
	return false;
}

static bool is_compiled(const struct review *review, const struct stage_run *run, const char *file,
			const struct arch *arch)
{
	vec_each(state, &review->trees)
		vec_each(track, &(*state)->tracks)
			if ((*state)->tree->target->arch == arch && track->run == run &&
			    lists(track->coverage, CHECKED, file))
				return true;
	return false;
}

/* A message from a header may have come through any of the files. */
static bool drew_message(const struct result *result, const char *file)
{
	vec_each(finding, &result->findings)
		if (str_eq(finding->file, file) || !finding->file ||
		    path_kind(finding->file) != PATH_C)
			return true;
	return !lists(result, CHECKED, file);
}

static void follow(struct review *review, struct build_tree *tree, const char *file)
{
	struct planned_file *planned = plan_file(&review->plan, tree, file);

	if (planned->depth == DEPTH_NONE)
		planned->depth = DEPTH_SYNTAX;
	for (unsigned int step = 1; step <= review->scope.tip; step++)
		planned->claimed[step] |= changes_header(review, step, tree->target->arch);
}

static void check_in(struct review *review, struct stage_run *run, struct build_tree *tree)
{
	SCRATCH(scratch);
	const struct target *target = tree->target;
	struct strv files = plan_perf_files(scratch, review->scope.source, target->arch);
	struct stage_input input = { .kbuild = plan_kbuild(&review->plan, tree->obj,
							   review->scope.tip) };
	const struct result *result;
	bool followed = false;

	progress("%s: checking the drivers that the series leaves alone", target->name);
	vec_each(file, &files) {
		struct planned_file *user = arena_make(scratch, struct planned_file);

		*user = (struct planned_file){ *file, .depth = DEPTH_SYNTAX };
		if (!strv_has(&review->scope.touched, *file) &&
		    !is_compiled(review, run, *file, target->arch))
			vec_push(scratch, &input.files, user);
	}
	/* If make fails, the walk will say why. */
	result = track_measure(scratch, run, &input, &(struct error){ "" });
	vec_each(user, &input.files) {
		const char *file = (*user)->file;

		if (result && lists(result, NOT_APPLICABLE, file)) {
			result_note(
				review->result,
				"The series changes a header of perf. The drivers that %s cannot build "
				"were not compiled against it; --target names other architectures.",
				target->arch->name);
		} else if (!result || drew_message(result, file)) {
			follow(review, tree, file);
			followed = true;
		} else {
			result_checked(review->result,
				       (struct coverage){ run->stage->name, file,
							  .target = target->name, .file = file });
		}
	}
	if (followed)
		tree_walk_added(review, tree_state_of(review, tree));
}

bool header_users_check(struct review *review, const struct tree_state *named, struct error *err)
{
	const struct arch *arch = named->tree->target->arch;
	struct build_tree *tree;
	bool wanted = false;

	for (unsigned int step = 1; step <= review->scope.tip; step++)
		wanted |= changes_header(review, step, arch);
	if (!wanted || !review->plan.compiles || named->lost ||
	    kbuild_refusal(plan_kbuild(&review->plan, named->tree->obj, review->scope.tip)))
		return true;
	tree = plan_stock_tree(&review->plan, arch, CONFIG_ALL_MODULES, err);
	vec_each(run, &review->runs)
		if (tree && !tree->named && stage_runs(run, PER_FILE) && run->stage->compiles)
			check_in(review, run, tree);
	return tree != NULL;
}
