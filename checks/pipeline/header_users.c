// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/header_users.h"

#include <string.h>

#include "base/progress.h"
#include "base/str.h"
#include "configs/header_names.h"
#include "pipeline/track.h"
#include "pipeline/trees.h"
#include "tree/makefile.h"

static bool changes_header(const struct review *review, unsigned int step, const struct arch *arch)
{
	vec_each(change, scope_changes(&review->scope, step))
		if (header_is_changed(change) &&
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

/* With NULL for @arch, on any. */
static bool is_compiled(const struct review *review, const struct stage_run *run, const char *file,
			const struct arch *arch)
{
	vec_each(state, &review->trees)
		vec_each(track, &(*state)->tracks)
			if ((!arch || (*state)->tree->target->arch == arch) && track->run == run &&
			    lists(track->coverage, CHECKED, file))
				return true;
	vec_each(entry, &review->result->coverage[CHECKED])
		if (str_eq(entry->stage, run->stage->name) && str_eq(entry->what, file) &&
		    (!arch || (entry->target &&
			       str_eq(arch->name, arena_strndup(review->arena, entry->target,
								strcspn(entry->target, ":"))))))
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

	tree->needed = true;
	if (planned->depth == DEPTH_NONE)
		planned->depth = DEPTH_SYNTAX;
	for (unsigned int step = 1; step <= review->scope.tip; step++)
		planned->claimed[step] |= changes_header(review, step, tree->target->arch);
}

static void check_in(struct review *review, struct stage_run *run, struct build_tree *tree,
		     const struct strv *files)
{
	SCRATCH(scratch);
	const struct target *target = tree->target;
	struct stage_input input = { .kbuild = plan_kbuild(&review->plan, tree->obj,
							   review->scope.tip) };
	const struct result *result;
	bool followed = false;

	vec_each(file, files) {
		struct planned_file *user = arena_make(scratch, struct planned_file);

		*user = (struct planned_file){ *file, .depth = DEPTH_SYNTAX };
		if (!strv_has(&review->scope.touched, *file) &&
		    !is_compiled(review, run, *file, target->arch))
			vec_push(scratch, &input.files, user);
	}
	if (!input.files.n || tree->named)
		return;
	progress("%s: checking the drivers that the series leaves alone", target->name);
	/* If make fails, the walk will say why. */
	result = track_measure(scratch, run, &input, &(struct error){ "" });
	vec_each(user, &input.files) {
		const char *file = (*user)->file;

		if (result && lists(result, NOT_APPLICABLE, file))
			continue;
		if (!result || drew_message(result, file)) {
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

static bool check_on(struct review *review, struct stage_run *run, const struct arch *arch,
		     const struct strv *files, struct error *err)
{
	struct build_tree *tree = plan_stock_tree(&review->plan, arch, CONFIG_ALL_MODULES, err);

	if (tree)
		check_in(review, run, tree, files);
	return tree != NULL;
}

/* The first that builds it and reads the header, named ones first; NULL if there is none. */
static const struct arch *arch_for(struct review *review, const struct header_user *user)
{
	struct view tip = scope_view(&review->scope, review->scope.tip);
	const char *condition = makefile_condition(review->arena, &tip, user->file);
	struct build_plan *plan = &review->plan;

	for (size_t i = 0;; i++) {
		const struct arch *arch = i < plan->named ? plan->trees.at[i]->target->arch :
							    arch_at(i - plan->named);

		if (!arch || (!path_is_other_arch(user->file, arch->folder) &&
			      !path_is_other_arch(user->header, arch->folder) &&
			      plan_settings(plan, arch, condition, true, &(struct strv){ 0 })))
			return arch;
	}
}

static bool may_use(const struct review *review, const struct arch *arch)
{
	return review->plan.other_arches || plan_names_arch(&review->plan, arch);
}

static void leave_out(struct review *review, const struct stage_run *run, const struct arch *arch,
		      const struct strv *files)
{
	struct arena *arena = review->arena;
	enum cause cause = CAUSE_OTHER_CONFIG;
	const char *why = "no target's allmodconfig has them";
	size_t count = 0;

	if (arch && !may_use(review, arch)) {
		why = arena_printf(arena, "'--target %s' adds them", arch->name);
	} else if (arch && !plan_has_compiler(&review->plan, arch)) {
		cause = CAUSE_NO_TOOL;
		why = arena_printf(arena, "'make setup TARGETS=%s' adds their compiler",
				   arch->name);
	}
	vec_each(file, files) {
		if (is_compiled(review, run, *file, arch))
			continue;
		count++;
		if (cause == CAUSE_NO_TOOL)
			result_gap(
				review->result, cause,
				(struct coverage){
					run->stage->name, *file,
					"it uses what the series changes in a header, and its compiler is not installed",
					.file = *file });
	}
	if (count)
		result_note(
			review->result,
			"What the series changes in perf's headers is used by %zu file%s%s%s that %s not compiled: %s.",
			count, count == 1 ? "" : "s", arch ? " of " : "", arch ? arch->name : "",
			count == 1 ? "was" : "were", why);
}

static bool check_users(struct review *review, struct stage_run *run,
			const struct header_users *users, struct error *err)
{
	SCRATCH(scratch);
	struct map by_arch = { 0 };

	vec_each(user, users) {
		const struct arch *arch;

		if (!str_starts(user->header, "arch/") &&
		    is_compiled(review, run, user->file, NULL))
			continue;
		arch = arch_for(review, user);
		if (!arch && str_starts(user->header, "arch/"))
			continue;
		if (!map_has(&by_arch, arch ? arch->name : ""))
			map_put(scratch, &by_arch, arch ? arch->name : "",
				arena_make(scratch, struct strv));
		strv_push(scratch, map_get(&by_arch, arch ? arch->name : ""), user->file);
	}
	vec_each(group, &by_arch.entries) {
		const struct arch *arch = arch_find(group->key);

		if (arch && may_use(review, arch) && plan_has_compiler(&review->plan, arch) &&
		    !check_on(review, run, arch, group->value, err))
			return false;
		leave_out(review, run, arch, group->value);
	}
	return true;
}

static bool check_named(struct review *review, struct stage_run *run, const struct arch *arch,
			struct error *err)
{
	SCRATCH(scratch);
	struct strv files = plan_perf_files(scratch, review->scope.source, arch);
	bool wanted = false;

	for (unsigned int step = 1; step <= review->scope.tip; step++)
		wanted |= changes_header(review, step, arch);
	return !wanted || check_on(review, run, arch, &files, err);
}

bool header_users_check(struct review *review, struct error *err)
{
	SCRATCH(scratch);
	struct header_users users = { 0 };

	for (size_t i = 0; i < review->plan.named; i++)
		if (review->trees.at[i]->lost ||
		    kbuild_refusal(plan_kbuild(&review->plan, review->plan.trees.at[i]->obj,
					       review->scope.tip)))
			return true;
	vec_each(run, &review->runs) {
		if (!stage_runs(run, PER_FILE) || !run->stage->compiles)
			continue;
		for (size_t i = 0; i < review->plan.named; i++)
			if (!check_named(review, run, review->plan.trees.at[i]->target->arch, err))
				return false;
		if (!header_users_find(scratch, review->cache, &review->scope, &users, err) ||
		    !check_users(review, run, &users, err))
			return false;
	}
	return true;
}
