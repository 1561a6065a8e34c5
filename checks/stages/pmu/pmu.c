// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/pmu.h"

#include "base/fs.h"
#include "stages/pmu/audit.h"

struct pmu_stage {
	struct sources sources;
	struct strv scope;
	bool scanned;
	struct audit *audit; /* of the tree as it is; NULL after a change */
};

bool pmu_hash(struct hasher *hasher, struct error *err)
{
	return hasher && err;
}

static void forget(void *object)
{
	struct pmu_stage *stage = object;

	if (stage->audit)
		arena_free(stage->audit->arena);
	stage->audit = NULL;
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
	arena_defer(arena, forget, stage);
	return stage;
}

void pmu_limit(struct pmu_stage *stage, const struct strv *paths)
{
	vec_each(path, paths)
		strv_push(stage->sources.arena, &stage->scope,
			  arena_strdup(stage->sources.arena, *path));
}

static bool examine(struct pmu_stage *stage, struct error *err)
{
	struct arena *arena = arena_new();
	struct audit *audit = arena_make(arena, struct audit);

	*audit = (struct audit){ .arena = arena,
				 .sources = &stage->sources,
				 .scope = &stage->scope,
				 .program.arena = arena,
				 .result = result_new(arena) };
	stage->audit = audit;
	if (!offer_read(arena, &stage->sources, &audit->offer, err) ||
	    (!stage->scanned && !sources_scan(&stage->sources, err))) {
		forget(stage);
		return false;
	}
	stage->scanned = true;
	audit_load(audit);
	audit_coverage(audit);
	audit_run(audit);
	return true;
}

bool pmu_measure(struct pmu_stage *stage, const struct strv *changed, struct result *result,
		 struct error *err)
{
	for (size_t i = 0; changed && i < changed->n; i++)
		if (sources_refresh(&stage->sources, changed->at[i]))
			forget(stage);
	if (!stage->audit && !examine(stage, err))
		return false;
	result_absorb(result, stage->audit->result);
	return true;
}

char *pmu_fix(struct arena *arena, const struct pmu_stage *stage, struct error *err)
{
	return edits_patch(arena, &stage->audit->fixes, err);
}
