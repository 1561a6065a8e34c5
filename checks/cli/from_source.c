// SPDX-License-Identifier: GPL-2.0-only
#include "cli/from_source.h"

#include "base/json.h"
#include "base/progress.h"
#include "base/str.h"
#include "cli/common_flags.h"
#include "pipeline/check.h"
#include "stages/layout/layout.h"
#include "stages/layout/outline.h"
#include "stages/layout/snapshot.h"
#include "tree/source.h"

bool source_is_named(const struct args *args)
{
	return args_has(args, "kernel") || args_has(args, "series");
}

static bool measure(struct source_structs *structs, struct layout_stage *stage,
		    const struct stage_input *input, struct map *resolved, struct result *result,
		    struct error *err)
{
	return kbuild_prepare(input->kbuild, err) &&
	       layout_resolve(stage, input, resolved, &structs->line_size, err) &&
	       (!result || layout_measure(stage, input, NULL, result, err));
}

static bool measure_base(struct source_structs *structs, struct layout_stage *stage,
			 struct kbuild *kbuild, struct error *err)
{
	struct map found = { 0 };

	if (!measure(structs, stage, &(struct stage_input){ .kbuild = kbuild }, &found, NULL, err))
		return false;
	vec_each(entry, &found.entries) {
		const struct resolved_type *resolved = entry->value;

		if (resolved->type)
			map_put(structs->arena, &structs->before, entry->key,
				json_keep(structs->arena,
					  snapshot_of(resolved->type, resolved->align)));
		else if (resolved->state > RESOLVED_LEFT_OUT)
			return error_set(err, "without the series, struct %s: %s", entry->key,
					 resolved->why);
	}
	return true;
}

static bool visit(void *context, const struct stage_setup *setup, struct kbuild *tip,
		  struct error *err)
{
	struct source_structs *structs = context;
	struct layout_stage *stage = layout_open(structs->arena, setup, err);
	struct strv from = args_list(structs->arena, structs->args, "from");

	if (!stage)
		return false;
	layout_narrow(stage, &structs->names, args_get(structs->args, "in"), &from);
	structs->compares &= setup->scope->tip > 0;
	if (structs->compares && !measure_base(structs, stage, setup->base, err))
		return false;
	if (!measure(structs, stage, &(struct stage_input){ .kbuild = tip, .tip = true },
		     &structs->after, structs->with_paths ? structs->result : NULL, err))
		return false;
	outlines_drop(structs->result);
	return true;
}

bool source_structs_read(struct source_structs *structs, struct error *err)
{
	const struct args *args = structs->args;
	struct arena *arena = structs->arena;
	struct check_options options = {
		.kernel = args_get(args, "kernel"),
		.series = args_all(arena, args, "series"),
		.targets = args_all(arena, args, "target"),
	};
	struct cache *cache;

	if (args_has(args, "line-size") || args_has(args, "cross-check"))
		return error_set(
			err,
			"--%s is for a file that is built already; drop it, or --kernel and --series",
			args_has(args, "line-size") ? "line-size" : "cross-check");
	/* As for "check", the series of a checkout is its own commits. */
	if (!options.series.n &&
	    !(structs->compares && source_checkout(arena, options.kernel ? options.kernel : ".")))
		strv_push(arena, &options.series, "none");
	structs->result = result_new(arena);
	progress_set_quiet(args_has(args, "quiet"));
	cache = confine_wish(args, &options.sandbox, err) ? judge_cache(arena, args, err) : NULL;
	if (!cache || !check_visit(cache, &options, visit, structs, err))
		return false;
	progress_clear();
	return true;
}

bool source_paths_complete(const struct source_structs *structs, struct error *err)
{
	for (enum coverage_kind kind = UNCHECKED; kind < COVERAGE_KINDS; kind++)
		if (structs->result->coverage[kind].n)
			return error_set(err, "%s", structs->result->coverage[kind].at[0].why);
	return true;
}
