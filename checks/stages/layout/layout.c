// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/layout.h"

#include "base/fs.h"
#include "base/str.h"
#include "base/tool.h"
#include "stages/layout/alloc.h"
#include "stages/layout/emit.h"
#include "stages/layout/snapshot.h"
#include "stages/layout/type_probe.h"

struct layout_stage {
	struct contracts contracts;
	struct digest base;
	struct source_search search;
	struct allocator allocator;
	struct map objects; /* for type_probe_run() */
};

struct layout_stage *layout_open(struct arena *arena, struct cache *cache,
				 const struct digest *base, const struct strv *contracts,
				 const struct strv *promised, struct error *err)
{
	struct layout_stage *stage = arena_make(arena, struct layout_stage);

	stage->base = *base;
	stage->search = (struct source_search){ arena, cache, .base = &stage->base };
	stage->allocator.search = &stage->search;
	return contracts_load(arena, contracts, promised, &stage->contracts, err) ? stage : NULL;
}

bool layout_hash(const struct layout_stage *stage, struct hasher *hasher, struct error *err)
{
	vec_each(contract, &stage->contracts) {
		hasher_str(hasher, path_base(contract->path));
		hasher_add(hasher, &contract->promised, sizeof(contract->promised));
		hasher_str(hasher, contract->digest.hex);
	}
	tool_hash(hasher, "pahole");
	return smpl_hash(hasher, &alloc_rule, err);
}

static const char *config_value(const void *kbuild, const char *symbol)
{
	return kbuild_config(kbuild, symbol);
}

/* A contract for another architecture or config costs no probe. */
static void request_types(struct arena *arena, const struct kernel_facts *kernel,
			  struct contract_result *result, struct type_probe *job)
{
	const struct contract *contract = result->contract;
	const struct statement *embedding = contract_embedding(contract);
	struct condition_ctx ctx = { kernel, .has = COND_UNKNOWN };

	if (condition_test(contract->condition, &ctx) == COND_FALSE)
		return;
	*vec_add(arena, &job->requests) =
		(struct type_request){ { contract->keyword, contract->name, contract->file },
				       &result->resolved };
	if (embedding)
		*vec_add(arena, &job->requests) =
			(struct type_request){ { "struct", embedding->name, NULL },
					       &result->outer };
}

bool layout_measure(struct layout_stage *stage, struct kbuild *kbuild, const char *vmlinux,
		    const struct strv *touched, struct result *result, struct error *err)
{
	SCRATCH(arena);
	const struct target *target = kbuild_target(kbuild);
	struct type_probe job = { &stage->search, &stage->objects, kbuild, .vmlinux = vmlinux };
	struct layout_check check = {
		.kernel = { abi_named(target->arch->name), kbuild_release(kbuild), config_value,
			    kbuild, 0 },
		.target = target->name,
		.tree = kbuild_source(kbuild),
		.allocator = &stage->allocator,
		.cache = stage->search.cache,
		.cross_check = true,
		.every_snapshot = true,
	};

	stage->search.root = check.tree;
	stage->search.touched = touched;
	vec_each(contract, &stage->contracts)
		vec_add(arena, &check.contracts)->contract = contract;
	vec_each(contract, &check.contracts)
		request_types(arena, &check.kernel, contract, &job);
	if (!type_probe_run(arena, &job, err))
		return false;
	check.kernel.line_size = job.line_size;
	layout_emit(arena, &check, result);
	return true;
}

static const char *struct_key(struct arena *arena, const char *name, const char *target)
{
	return arena_printf(arena, "%s %s", name ? name : "", target ? target : "");
}

static const char *item_key(struct arena *arena, const json_t *item)
{
	return struct_key(arena, json_get_str(item, "struct"), json_get_str(item, "target"));
}

/* The first snapshot of each struct, by item_key(). */
static struct map snapshots_of(struct arena *arena, const struct result *result)
{
	struct map snapshots = { 0 };
	json_t *item;
	size_t i;

	json_array_foreach(json_object_get(result->sections, "structs"), i, item)
		if (!map_has(&snapshots, item_key(arena, item)))
			map_put(arena, &snapshots, item_key(arena, item),
				json_object_get(item, "after"));
	return snapshots;
}

struct struct_findings {
	VEC(struct finding *) all;
};

/* The findings on each struct, by struct_key(). */
static struct map findings_of(struct arena *arena, struct result *result)
{
	struct map by_struct = { 0 };

	vec_each(finding, &result->findings) {
		const char *key = struct_key(arena, finding->symbol, finding->target);
		struct struct_findings *list = map_get(&by_struct, key);

		if (!str_starts(finding->rule, "layout-"))
			continue;
		list = list ? list : arena_make(arena, struct struct_findings);
		vec_push(arena, &list->all, finding);
		map_put(arena, &by_struct, key, list);
	}
	return by_struct;
}

/* The changes to what the contracts name, as lines of a finding's detail. */
static const char *what_moved(struct arena *arena, const json_t *item, const json_t *before)
{
	const json_t *after = json_object_get(item, "after");
	struct strv marked = json_get_strv(arena, item, "marked");
	struct strv changes = snapshot_changes_to(arena, before, after, &marked);
	struct buf lines = { .arena = arena };

	vec_each(change, &changes)
		buf_printf(&lines, "\nsince the base, %s", *change);
	return buf_str(&lines);
}

/* Returns whether the struct has a finding that is more than a note. */
static bool add_moves_to_findings(struct arena *arena, const struct struct_findings *list,
				  const char *moved)
{
	bool fails = false;

	for (size_t i = 0; list && i < list->all.n; i++) {
		struct finding *finding = list->all.at[i];

		fails |= finding->severity != SEVERITY_NOTE;
		if (finding->detail)
			finding->detail = arena_printf(arena, "%s%s", finding->detail, moved);
	}
	return fails;
}

void layout_compare(const struct result *base, struct result *tip)
{
	SCRATCH(arena);
	const struct map snapshots = snapshots_of(arena, base), findings = findings_of(arena, tip);
	json_t *kept = json_array(), *item;
	size_t i;

	json_array_foreach(json_object_get(tip->sections, "structs"), i, item) {
		json_t *before = map_get(&snapshots, item_key(arena, item)), *copy;
		struct strv changes = { 0 };

		if (before)
			changes = snapshot_changes(arena, before, json_object_get(item, "after"),
						   (uint64_t)json_get_int(item, "line_size"));
		if (!add_moves_to_findings(tip->arena, map_get(&findings, item_key(arena, item)),
					   before ? what_moved(arena, item, before) : "") &&
		    !changes.n)
			continue;
		/* The item may belong to another result too. */
		copy = json_copy(item);
		json_object_set(copy, "before", before ? before : json_null());
		json_object_set_new(copy, "changes", json_texts(&changes));
		json_array_append_new(kept, copy);
	}
	json_object_set_new(tip->sections, "structs", kept);
}
