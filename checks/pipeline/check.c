// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/check.h"

#include <string.h>

#include "base/data.h"
#include "kernel/sandbox.h"
#include "pipeline/load.h"
#include "pipeline/record.h"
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

/* A sandboxed Makefile can replace a host tool in its object tree, so no other run may use that. */
static struct workspace workspace_for(const struct run *run, const char *name)
{
	return (struct workspace){ .arena = run->arena,
				   .cache = run->cache,
				   .name = arena_printf(run->arena, "%s%s", name,
							run->options->sandbox ? "-sandbox" : ""),
				   .sandbox = run->options->sandbox,
				   .view = run_view(run, 0) };
}

static bool open_trees(struct run *run, const struct targets *targets, struct error *err)
{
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
	    !parse_targets(&run, &targets, err) || (options->sandbox && !sandbox_check(err)) ||
	    !load_series(&run, err) || !open_trees(&run, &targets, err))
		return NULL;
	if (load_applied(&run)) {
		load_scope(&run);
		if (!walk_series(&run, err))
			return NULL;
	}
	record_run(&run);
	return run.result;
}
