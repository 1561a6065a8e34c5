// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/check.h"

#include <stdlib.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "base/tool.h"
#include "pipeline/account.h"
#include "pipeline/drivers.h"
#include "pipeline/load.h"
#include "pipeline/loop.h"
#include "pipeline/record.h"
#include "pipeline/source_stages.h"
#include "pipeline/trees.h"

#define DEFAULT_TARGET "x86_64"

struct targets {
	const struct target **at;
	size_t n, cap;
};

static bool parse_targets(struct review *review, struct targets *targets, struct error *err)
{
	struct strv specs = review->options->targets;

	vec_each(run, &review->runs)
		if (review->options->drivers.n && run->stage->drivers)
			strv_push(review->arena, &specs, run->stage->drivers->target);
	if (!specs.n)
		strv_push(review->arena, &specs, DEFAULT_TARGET);
	vec_each(spec, &specs) {
		const struct target *target = target_parse(review->arena, *spec, err);

		if (!target)
			return false;
		vec_push(review->arena, targets, target);
	}
	return true;
}

static bool are_stages(struct arena *arena, const char *flag, const struct strv *names,
		       struct error *err)
{
	struct strv known = stage_names(arena);

	vec_each(name, names)
		if (!strv_has(&known, *name))
			return error_set(err, "%s: there is no stage '%s'; they are %s", flag,
					 *name, strv_join(arena, &known, ", "));
	return true;
}

static bool choose_stages(struct review *review, struct error *err)
{
	const struct check_options *options = review->options;
	const struct stage *stage;

	if (!are_stages(review->arena, "--only", &options->only, err) ||
	    !are_stages(review->arena, "--skip", &options->skip, err))
		return false;
	for (size_t i = 0; (stage = stage_at(i)); i++) {
		bool forced = options->boot && stage->scope == PER_KERNEL;
		struct stage_run run = { stage, .setup = &review->setup };

		if (forced && strv_has(&options->skip, stage->name))
			return error_set(err, "the stage %s is both asked for and skipped",
					 stage->name);
		if (strv_has(&options->skip, stage->name) ||
		    (options->only.n && !forced && !strv_has(&options->only, stage->name)))
			continue;
		hasher_init(&run.inputs, stage->name);
		review->plan.compiles |= stage->compiles;
		vec_push(review->arena, &review->runs, run);
	}
	return review->runs.n || error_set(err, "--skip leaves no stage to run");
}

/* A series that is neither bundled nor commits of the checkout may be anybody's. */
static const char *foreign_series(const struct review *review)
{
	SCRATCH(scratch);
	struct error ignored;
	const char *bundled = data_path(scratch, "kernel-patches", &ignored);

	vec_each(spec, &review->options->series) {
		const char *real = path_real(scratch, *spec, &ignored);

		if (str_eq(*spec, "-"))
			return "standard input";
		if (fs_exists(*spec) && !str_eq(*spec, "none") &&
		    !(real && bundled && path_below(real, bundled)))
			return *spec;
	}
	return NULL;
}

static bool open_sandbox(struct review *review, struct error *err)
{
	const char *note, *foreign = foreign_series(review);

	if (!sandbox_open(review->arena, review->options->sandbox, &review->sandbox, err))
		return false;
	note = sandbox_note(review->arena, &review->sandbox);
	if (note && foreign)
		return error_set(err,
				 "the series from %s would run with your rights, as %s; if you "
				 "trust it, give --no-sandbox",
				 foreign, review->sandbox.obstacle);
	if (note)
		result_note(review->result, "%s", note);
	return true;
}

/* The program in @command, or behind a link by its name, that compiles on other machines. */
static const char *remote_compiler(struct arena *arena, const char *command)
{
	struct strv words = str_split(arena, command ? command : "", "= \t");
	struct error ignored;

	vec_each(word, &words) {
		const char *path = tool_find(arena, *word, &ignored);
		const char *real = path ? path_real(arena, path, &ignored) : *word;

		if (real && tool_is_wrapper(real) && !str_eq(path_base(real), "ccache"))
			return path_base(real);
	}
	return NULL;
}

static bool check_compilers(const struct review *review, struct error *err)
{
	const struct strv *variables = &objtree_toolchain(review->plan.trees.at[0]->obj)->variables;
	const char *remote =
		remote_compiler(review->arena, strv_join(review->arena, variables, " "));
	bool builds = review->options->link;

	vec_each(run, &review->runs)
		builds |= run->stage->scope != PER_SOURCE;
	if (!remote)
		remote = remote_compiler(review->arena, getenv("CCACHE_PREFIX"));
	return !remote || !builds || !sandbox_confines(&review->sandbox) ||
	       error_set(
		       err,
		       "%s needs the network or a server, and the sandbox allows neither; compile "
		       "without it, or give --no-sandbox if you trust the series",
		       remote);
}

/* A confined Makefile can replace a host tool in its object tree, which must not run outside. */
static struct workspace workspace_for(const struct review *review, const char *name)
{
	return (struct workspace){
		.arena = review->arena,
		.cache = review->cache,
		.source = review->scope.source,
		.name = arena_printf(review->arena, "%s-%s", name, sandbox_kind(&review->sandbox)),
		.sandbox = &review->sandbox,
	};
}

static bool open_trees(struct review *review, const struct targets *targets, struct error *err)
{
	struct build_plan *plan = &review->plan;

	/* doctor and setup take a checkout's HEAD, with whatever series has been applied there. */
	review->sandbox.trial = review->options->tools_only && review->scope.source->commit;
	/* Linking has a tree of its own, which stays at the tip, so that make rebuilds little. */
	review->steps_space = workspace_for(review, "steps");
	review->link_space = workspace_for(review, "link");
	review->link_space.links = true;
	plan->arena = review->arena;
	plan->workspace = &review->steps_space;
	plan->series = &review->series;
	plan->scope = &review->scope;
	/* A series with a manifest promises to build wherever it has code. */
	plan->other_arches = !review->options->targets.n || review->manifest_patch;
	vec_each(target, targets) {
		struct build_tree *tree = plan_tree(plan, *target, NULL, err);

		if (!tree)
			return false;
		tree_state_of(review, tree)->tree->named = true;
	}
	plan->named = plan->trees.n;
	return true;
}

static bool set_up_stages(struct review *review, struct error *err)
{
	const struct check_options *options = review->options;
	struct series_scope *scope = &review->scope;
	struct stage_setup *setup = &review->setup;

	setup->arena = review->arena;
	setup->cache = review->cache;
	setup->sandbox = &review->sandbox;
	setup->series = &review->series;
	setup->scope = scope;
	setup->base = plan_kbuild(&review->plan, review->plan.trees.at[0]->obj, 0);
	setup->setup_command = "perfvet setup";
	if (options->kernel)
		setup->setup_command =
			arena_printf(review->arena, "perfvet setup --kernel %s",
				     str_shell_quote(review->arena, options->kernel));
	setup->contracts = options->contracts;
	setup->boot_required = options->boot || setup->boot_all || setup->fixes.n;
	/* With no patch, or with promises to keep, the whole of perf is under review. */
	scope->code = scope->perf = !scope->tip || review->manifest_patch;
	return scope_find(review->arena, review->cache, scope, err);
}

static void note_old_clang(struct review *review)
{
	for (size_t i = 0; i < review->plan.named && toolchain_wants_clang(review->arena); i++) {
		const struct target *target = review->plan.trees.at[i]->target;
		unsigned int major = toolchain_missing_clang(target->arch);

		if (major)
			result_note(
				review->result,
				"For %s this kernel needs clang %u or later; '%s' installs one.",
				target->name, major, review->setup.setup_command);
	}
}

static bool try_tools(struct review *review, struct error *err)
{
	vec_each(tree, &review->plan.trees)
		if (!kbuild_prepare(plan_kbuild(&review->plan, (*tree)->obj, 0), err))
			result_gap(review->result, CAUSE_TOOL_FAILED,
				   (struct coverage){ "build", (*tree)->target->name,
						      .why = err->text });
	if (!review->result->coverage[UNCHECKED].n && !loop_open(review, PER_FILE, err))
		return false;
	account_tools(review);
	return true;
}

static bool run_stages(struct review *review, struct error *err)
{
	if (!load_applied(review))
		return true;
	if (!set_up_stages(review, err))
		return false;
	note_old_clang(review);
	if (review->options->tools_only)
		return try_tools(review, err);
	if (!drivers_plan(review, err))
		return false;
	if (review->options->drivers.n)
		return drivers_run(review, err);
	if (!loop_run(review, err) || !drivers_run(review, err))
		return false;
	account_close(review);
	return !review->options->fix || source_stages_fix(review, err);
}

static bool open_review(struct review *review, struct error *err)
{
	struct targets targets = { 0 };

	return choose_stages(review, err) && parse_targets(review, &targets, err) &&
	       open_sandbox(review, err) && load_series(review, err) &&
	       open_trees(review, &targets, err) && check_compilers(review, err);
}

bool check_visit(struct cache *cache, const struct check_options *options, check_visitor *visit,
		 void *context, struct error *err)
{
	SCRATCH(scratch);
	struct review review = { scratch, cache, options, .result = result_new(scratch) };
	const struct result *result = review.result;

	if (!open_review(&review, err))
		return false;
	if (!load_applied(&review))
		return error_set(err, "%s%s%s", result->coverage[UNCHECKED].at[0].why,
				 result->findings.n ? ": " : "",
				 result->findings.n ? result->findings.at[0].message : "");
	return set_up_stages(&review, err) &&
	       visit(context, &review.setup,
		     plan_kbuild(&review.plan, review.plan.trees.at[0]->obj, review.scope.tip),
		     err);
}

struct result *check_run(struct arena *arena, struct cache *cache,
			 const struct check_options *options, struct error *err)
{
	/* The locks go with this arena, before the report is written. */
	SCRATCH(scratch);
	struct review review = { scratch, cache, options, .result = result_new(arena) };

	if (!open_review(&review, err) || !run_stages(&review, err))
		return NULL;
	record_run(&review);
	return review.result;
}
