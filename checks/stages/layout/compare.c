// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/compare.h"

#include <sys/param.h>

#include "base/json.h"
#include "base/str.h"
#include "stages/layout/outline.h"
#include "stages/layout/since_base.h"
#include "stages/layout/snapshot.h"

/* In lines, at an average start. */
#define WORTH_SAYING 0.25

static const char *struct_key(struct arena *arena, const char *name, const char *target)
{
	return arena_printf(arena, "%s %s", name ? name : "", target ? target : "");
}

static const char *item_key(struct arena *arena, const json_t *item)
{
	return struct_key(arena, json_get_str(item, "struct"), json_get_str(item, "target"));
}

/* Several files can each have an edited struct of one name. */
static const char *snapshot_key(struct arena *arena, const json_t *item)
{
	const char *file = json_get_str(item, "file");

	return arena_printf(arena, "%s %s", item_key(arena, item), file ? file : "");
}

/* The first snapshot of each struct, by snapshot_key(). */
static struct map snapshots_of(struct arena *arena, const struct result *result)
{
	struct map snapshots = { 0 };
	json_t *item;
	size_t i;

	json_array_foreach(json_object_get(result->sections, "structs"), i, item)
		if (!map_has(&snapshots, snapshot_key(arena, item)))
			map_put(arena, &snapshots, snapshot_key(arena, item),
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
		if (finding->detail &&
		    !str_is_any(finding->rule, "layout-footprint", "layout-false-sharing"))
			finding->detail = arena_printf(arena, "%s%s", finding->detail, moved);
	}
	return fails;
}

static double mean_lines(const json_t *footprint)
{
	return json_number_value(json_object_get(json_object_get(footprint, "lines"), "mean"));
}

/* Gives each footprint of the struct @name what it was before, and says if its lines differ. */
static void add_paths(struct arena *arena, const struct result *base, struct result *tip,
		      const char *name, struct strv *changes)
{
	json_t *item;
	size_t i;

	json_array_foreach(json_object_get(tip->sections, "footprints"), i, item) {
		const json_t *old = footprint_in(base, name, json_object_get(item, "from"));
		double from = mean_lines(old), to = mean_lines(item);

		if (!old || !str_eq(json_get_str(item, "struct"), name) || json_equal(old, item))
			continue;
		json_object_set_new(item, "before",
				    json_pack("{s:O, s:O}", "members",
					      json_object_get(old, "members"), "lines",
					      json_object_get(old, "lines")));
		if (MAX(from, to) - MIN(from, to) >= WORTH_SAYING)
			strv_pushf(arena, changes,
				   "the %s path went from %.1f to %.1f lines on average",
				   json_get_str(item, "path"), from, to);
	}
}

void layout_compare(const struct result *base, struct result *tip)
{
	SCRATCH(arena);
	const struct map snapshots = snapshots_of(arena, base), findings = findings_of(arena, tip);
	json_t *kept = json_array(), *item;
	size_t i;

	json_array_foreach(json_object_get(tip->sections, "structs"), i, item) {
		json_t *before = map_get(&snapshots, snapshot_key(arena, item)), *copy;
		struct strv changes = { 0 };

		if (before)
			changes = snapshot_changes(arena, before, json_object_get(item, "after"),
						   (uint64_t)json_get_int(item, "line_size"));
		add_paths(arena, base, tip, json_get_str(item, "struct"), &changes);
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
	outlines_drop(tip);
}
