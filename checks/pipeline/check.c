// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/check.h"

#include <stdlib.h>
#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "base/tool.h"
#include "pipeline/load.h"
#include "pipeline/record.h"
#include "pipeline/units.h"
#include "pipeline/walk.h"

#define DEFAULT_TARGET "x86_64"

const char *const stage_names[STAGES] = { "layout", "pmu", "sparse", "build", "boot" };

struct targets {
	const struct target **at;
	size_t n, cap;
};

static bool parse_targets(struct run *run, struct targets *targets, struct error *err)
{
	struct strv specs = run->options->targets;

	if (!specs.n)
		strv_push(run->arena, &specs, DEFAULT_TARGET);
	vec_each(spec, &specs) {
		const struct target *target = target_parse(run->arena, *spec, err);

		if (!target)
			return false;
		vec_push(run->arena, targets, target);
	}
	return true;
}

/* A series that is neither bundled nor commits of the checkout may be anybody's. */
static const char *foreign_series(const struct run *run)
{
	SCRATCH(scratch);
	struct error ignored;
	const char *bundled = data_path(scratch, "kernel-patches", &ignored);

	vec_each(spec, &run->options->series) {
		const char *real = path_real(scratch, *spec, &ignored);

		if (str_eq(*spec, "-"))
			return "standard input";
		if (fs_exists(*spec) && !str_eq(*spec, "none") &&
		    !(real && bundled && path_below(real, bundled)))
			return *spec;
	}
	return NULL;
}

static bool open_sandbox(struct run *run, struct error *err)
{
	const char *note, *foreign = foreign_series(run);

	if (!sandbox_open(run->arena, run->options->sandbox, &run->sandbox, err))
		return false;
	note = sandbox_note(run->arena, &run->sandbox);
	if (note && foreign)
		return error_set(err,
				 "the series from %s would run with your rights, as %s; if you "
				 "trust it, give --no-sandbox",
				 foreign, run->sandbox.obstacle);
	if (note)
		result_note(run->result, "%s", note);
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

static bool check_compilers(const struct run *run, struct error *err)
{
	const struct strv *variables = &run->trees.at[0]->kbuild->toolchain.variables;
	const char *remote = remote_compiler(run->arena, strv_join(run->arena, variables, " "));
	bool builds = run->options->link;

	for (enum stage stage = 0; stage < STAGES; stage++)
		builds |= stage != STAGE_PMU && run->stages[stage];
	if (!remote)
		remote = remote_compiler(run->arena, getenv("CCACHE_PREFIX"));
	return !remote || !builds || !sandbox_confines(&run->sandbox) ||
	       error_set(
		       err,
		       "%s needs the network or a server, and the sandbox allows neither; compile "
		       "without it, or give --no-sandbox if you trust the series",
		       remote);
}

/* A confined Makefile can replace a host tool in its object tree, which must not run outside. */
static struct workspace workspace_for(const struct run *run, const char *name)
{
	return (struct workspace){
		.arena = run->arena,
		.cache = run->cache,
		.name = arena_printf(run->arena, "%s-%s", name, sandbox_kind(&run->sandbox)),
		.sandbox = &run->sandbox,
		.view = run_view(run, 0),
	};
}

static bool open_trees(struct run *run, const struct targets *targets, struct error *err)
{
	/* doctor and setup take a checkout's HEAD, with whatever series has been applied there. */
	run->sandbox.trial = run->options->tools_only && run->source->commit;
	/* Linking has a tree of its own, which stays at the tip, so that make rebuilds little. */
	run->steps_space = workspace_for(run, "steps");
	run->link_space = workspace_for(run, "link");
	vec_each(target, targets) {
		struct tree *tree = run_tree(run, *target, NULL, err);

		if (!tree)
			return false;
		tree->named = true;
	}
	run->named = run->trees.n;
	return true;
}

struct result *check_run(struct arena *arena, struct cache *cache,
			 const struct check_options *options, struct error *err)
{
	/* The locks go with this arena, before the report is written. */
	SCRATCH(scratch);
	struct run run = {
		.arena = scratch, .cache = cache, .options = options, .result = result_new(arena)
	};
	const char *program = data_program(scratch, err);
	struct targets targets = { 0 };

	memcpy(run.stages, options->stages, sizeof(run.stages));
	if (!program || !digest_file(program, &run.program, err) ||
	    !parse_targets(&run, &targets, err) || !open_sandbox(&run, err) ||
	    !load_series(&run, err) || !open_trees(&run, &targets, err) ||
	    !check_compilers(&run, err))
		return NULL;
	if (options->tools_only) {
		units_try_tools(&run);
	} else if (load_applied(&run)) {
		load_scope(&run);
		if (!walk_series(&run, err))
			return NULL;
	}
	record_run(&run);
	return run.result;
}
