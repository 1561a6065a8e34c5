// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/account.h"

#include "base/str.h"

/* The stage of the entries that are about the series, and no tool. */
#define SERIES_STAGE "build"

/* With NULL, any @what and any @target. */
static bool has_entry(const struct result *result, enum coverage_kind kind, const char *stage,
		      const char *what, const char *target)
{
	vec_each(entry, &result->coverage[kind])
		if (str_eq(entry->stage, stage) && (!what || str_eq(entry->what, what)) &&
		    (!target || str_eq(entry->target, target)))
			return true;
	return false;
}

static void close_entry(struct review *review, const char *stage, const struct plan_entry *entry)
{
	struct result *result = review->result;
	const char *target = entry->tree ? entry->tree->target->name : NULL;
	struct coverage gap = { stage, entry->what, entry->why, target, .file = entry->file };

	if (entry->cause) {
		result_gap(result, entry->cause, gap);
	} else if (!has_entry(result, CHECKED, stage, entry->what, target) &&
		   !has_entry(result, UNCHECKED, stage, NULL, target) &&
		   !has_entry(result, NOT_APPLICABLE, stage, entry->what, target)) {
		gap.why = arena_printf(review->arena,
				       "it is reached through %s, which was not checked",
				       entry->host->file);
		result_gap(result, CAUSE_NOT_RUN, gap);
	}
}

static bool is_planned(const struct review *review, const char *path)
{
	vec_each(entry, &review->plan.entries)
		if (str_eq(entry->file, path))
			return true;
	return false;
}

static bool was_linked(const struct review *review, const char *path)
{
	vec_each(state, &review->trees)
		if ((*state)->linked.vmlinux && path_is_linker_script(path) &&
		    !path_is_other_arch(path, (*state)->tree->target->arch->folder))
			return true;
	return false;
}

static void close_file(struct review *review, const char *path)
{
	enum path_kind kind = scope_kind(&review->scope, path);
	struct view tip = scope_view(&review->scope, review->scope.tip);
	struct coverage entry = { SERIES_STAGE, path, .file = path };
	bool due = review->plan.compiles && view_has(&tip, path);

	if (was_linked(review, path)) {
		result_checked(review->result, entry);
	} else if (path_needs_link(path)) {
		entry.why = "only a whole kernel build reads it, and this run made none that does";
		if (due)
			result_gap(review->result, CAUSE_NOT_MODELLED, entry);
	} else if (kind == PATH_OTHER || kind == PATH_GENERATOR) {
		entry.why = "not kernel code";
		result_gap(review->result, CAUSE_NOT_KERNEL_CODE, entry);
	} else if (due && !is_planned(review, path)) {
		entry.why = "no config was tried for it";
		result_gap(review->result, CAUSE_NOT_RUN, entry);
	}
}

/* An option that was asked for and is not there would make every "checked" a lie. */
static void close_config(struct review *review, const struct tree_state *state)
{
	const struct target *target = state->tree->target;
	const struct kconfig *config;

	if (!state->used || state->lost || target->kind == CONFIG_ALL_MODULES)
		return;
	config = kbuild_kconfig(plan_kbuild(&review->plan, state->tree->obj, review->scope.tip));
	for (size_t i = 0; config && i < config->dropped.n; i++)
		result_gap(
			review->result, CAUSE_NO_CONFIG,
			(struct coverage){ SERIES_STAGE, config->dropped.at[i],
					   "this option did not survive olddefconfig; see what it "
					   "depends on, or name a config with --target "
					   "ARCH:path/to/.config",
					   .target = target->name });
}

/* Whether the plan gave it a file that the tip still has. */
static bool has_files(const struct review *review, const struct stage_run *run)
{
	struct view tip = scope_view(&review->scope, review->scope.tip);

	vec_each(tree, &review->plan.trees)
		vec_each(entry, &(*tree)->files.entries)
			if (stage_takes(run, entry->value) && view_has(&tip, entry->key))
				return true;
	return false;
}

static void close_stage(struct review *review, struct stage_run *run)
{
	const char *name = run->stage->name;
	struct coverage entry = { name, name, .why = "it checked nothing" };

	for (enum coverage_kind kind = 0; kind < COVERAGE_KINDS; kind++)
		if (!run->cause && has_entry(review->result, kind, name, NULL, NULL))
			return;
	if (stage_runs(run, PER_FILE) && !has_files(review, run))
		stage_skip(run, CAUSE_OUT_OF_SCOPE, "the series changes no file that it reads");
	if (!run->cause)
		result_gap(review->result, CAUSE_NOT_RUN, entry);
	entry.why = run->why;
	/* "run" lists each idle stage. --strict must not pass if one was asked for by name. */
	if (run->cause == CAUSE_OUT_OF_SCOPE && strv_has(&review->options->only, name) &&
	    !review->result->coverage[NOT_APPLICABLE].n)
		result_gap(review->result, run->cause, entry);
}

void account_tools(struct review *review)
{
	vec_each(run, &review->runs)
		if (cause_kind(run->cause) == UNCHECKED)
			result_gap(review->result, run->cause,
				   (struct coverage){ run->stage->name, run->stage->name,
						      .why = run->why });
}

void account_close(struct review *review)
{
	struct strv idle = { 0 };

	account_tools(review);
	vec_each(path, &review->scope.touched)
		close_file(review, *path);
	vec_each(run, &review->runs)
		vec_each(entry, &review->plan.entries)
			if (stage_runs(run, PER_FILE) && stage_takes(run, entry->host))
				close_entry(review, run->stage->name, entry);
	vec_each(run, &review->runs) {
		close_stage(review, run);
		if (run->cause == CAUSE_OUT_OF_SCOPE)
			strv_push(review->arena, &idle, run->stage->name);
	}
	for (size_t i = 0; i < review->plan.named; i++)
		close_config(review, review->trees.at[i]);
	if (idle.n && !review->scope.perf)
		result_note(
			review->result,
			"The series does not touch perf, so these stages had nothing to check: %s.",
			strv_join(review->arena, &idle, ", "));
}
