// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/pmu.h"

#include "base/fs.h"
#include "base/str.h"
#include "stages/pmu/alone.h"
#include "stages/pmu/smpl_pass.h"
#include "stages/pmu/smpl_rules.h"

struct pmu_stage {
	struct sources sources;
	struct strv scope, touched;
	struct smpl_pass *smpl;
	bool scanned;
	const struct result *earlier; /* for the next measure only; may be NULL */
	const struct changes *changes;
	struct pmu_ctx *ctx; /* of the tree as it is; NULL after a change */
};

bool pmu_hash(struct hasher *hasher, struct error *err)
{
	SCRATCH(scratch);
	struct smpl_groups groups = { 0 };

	if (!smpl_rules_group(scratch, &groups, err))
		return false;
	vec_each(group, &groups) {
		/* The script lacks the headers, which hold the severity and the words. */
		vec_each(file, &group->files) {
			hasher_str(hasher, (*file)->rule.id);
			hasher_str(hasher, (*file)->text);
		}
		if (!smpl_hash(hasher, &group->script, err))
			return false;
	}
	return true;
}

static void forget(void *object)
{
	struct pmu_stage *stage = object;

	if (stage->ctx)
		arena_free(stage->ctx->arena);
	stage->ctx = NULL;
}

struct pmu_stage *pmu_open(struct arena *arena, struct cache *cache, const char *tree,
			   struct error *err)
{
	struct pmu_stage *stage = arena_make(arena, struct pmu_stage);

	if (!fs_is_dir(tree)) {
		error_format(err, "%s is not a folder: name the top of a Linux source tree", tree);
		return NULL;
	}
	stage->sources = (struct sources){ .arena = arena,
					   .cache = cache,
					   .tree = arena_strdup(arena, tree) };
	stage->smpl = smpl_pass_new(&stage->sources, err);
	arena_defer(arena, forget, stage);
	return stage->smpl ? stage : NULL;
}

void pmu_also_read(struct pmu_stage *stage, const struct strv *touched)
{
	struct arena *arena = stage->sources.arena;

	vec_each(path, touched)
		if (pmu_has_user_rules() && (str_ends(*path, ".c") || str_ends(*path, ".h")))
			strv_push_unique(arena, &stage->touched, arena_strdup(arena, *path));
}

void pmu_set_base(struct pmu_stage *stage, struct view base)
{
	smpl_pass_set_base(stage->smpl, base);
}

void pmu_limit(struct pmu_stage *stage, const struct strv *paths)
{
	vec_each(path, paths)
		strv_push(stage->sources.arena, &stage->scope,
			  arena_strdup(stage->sources.arena, *path));
}

void pmu_start_from(struct pmu_stage *stage, const struct result *earlier,
		    const struct changes *changes)
{
	stage->earlier = earlier;
	stage->changes = changes;
}

static bool load(struct pmu_stage *stage, const struct strv *scope, struct error *err)
{
	struct arena *arena = arena_new();
	struct pmu_ctx *ctx = arena_make(arena, struct pmu_ctx);

	*ctx = (struct pmu_ctx){ .arena = arena,
				 .sources = &stage->sources,
				 .scope = scope,
				 .program.arena = arena,
				 .result = result_new(arena) };
	stage->ctx = ctx;
	if (!core_features_read(arena, &stage->sources, &ctx->features, err) ||
	    (!stage->scanned && !sources_scan(&stage->sources, err))) {
		forget(stage);
		return false;
	}
	stage->scanned = true;
	pmu_load_drivers(ctx);
	return true;
}

static void judge(struct pmu_ctx *ctx)
{
	pmu_list_unread(ctx);
	pmu_run_rules(ctx);
}

/* False if the whole tree must be walked. Whatever fails here fails again then. */
static bool measure_alone(struct pmu_stage *stage, struct result *result)
{
	SCRATCH(scratch);
	struct strv paths = { 0 };
	bool alone;

	if (!stage->earlier || pmu_has_user_rules() ||
	    !alone_paths(scratch, stage->changes, &paths))
		return false;
	if (!paths.n) {
		result_absorb(result, stage->earlier);
		return true;
	}
	alone = load(stage, &paths, &(struct error){ "" }) &&
		alone_holds(stage->ctx, stage->changes);
	if (alone) {
		judge(stage->ctx);
		alone_copy_others(result, stage->earlier, &paths);
		result_absorb(result, stage->ctx->result);
		smpl_pass_run(stage->smpl, stage->ctx, &stage->touched, result);
	}
	forget(stage);
	return alone;
}

bool pmu_measure(struct pmu_stage *stage, const struct strv *changed, struct result *result,
		 struct error *err)
{
	for (size_t i = 0; changed && i < changed->n; i++)
		if (sources_refresh(&stage->sources, changed->at[i]))
			forget(stage);
	if (!stage->ctx) {
		if (measure_alone(stage, result))
			return true;
		if (!load(stage, &stage->scope, err))
			return false;
		judge(stage->ctx);
	}
	result_absorb(result, stage->ctx->result);
	smpl_pass_run(stage->smpl, stage->ctx, &stage->touched, result);
	return true;
}

char *pmu_fix(struct arena *arena, const struct pmu_stage *stage, const struct findings *wanted,
	      struct error *err)
{
	struct edits edits = { 0 };
	struct rewrites rewrites;

	vec_each(fix, &stage->ctx->fixes)
		if (findings_have(wanted, &stage->ctx->result->findings.at[fix->finding]))
			edits_accept(arena, &edits, &fix->edits);
	rewrites = edits_apply(arena, &edits);
	if (!smpl_pass_fix(arena, stage->smpl, wanted, &rewrites, err))
		return NULL;
	return rewrites_patch(arena, &rewrites, err);
}
