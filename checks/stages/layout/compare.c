// SPDX-License-Identifier: GPL-2.0-only
/* What a series did to the structs: the snapshots of two measurements, side by side. */
#include "base/str.h"
#include "stages/layout/layout.h"
#include "stages/layout/snapshot.h"

static bool is_about(const json_t *item, const char *name, const char *target)
{
	return str_eq(json_get_str(item, "struct"), name) &&
	       str_eq(json_get_str(item, "target"), target);
}

static json_t *snapshot_in(const struct result *result, const json_t *like)
{
	json_t *item;
	size_t i;

	json_array_foreach(json_object_get(result->sections, "structs"), i, item)
		if (is_about(item, json_get_str(like, "struct"), json_get_str(like, "target")))
			return json_object_get(item, "after");
	return NULL;
}

/* The changes to what the contracts name, as lines of a finding's detail. */
static const char *what_moved(struct arena *arena, const json_t *item, const json_t *before)
{
	const json_t *after = json_object_get(item, "after");
	struct strv marked = json_get_strv(arena, item, "marked");
	const char *change = snapshot_align_change(arena, before, after);
	json_int_t old = json_get_int(before, "size"), new = json_get_int(after, "size");
	struct buf lines = { .arena = arena };

	if (change)
		buf_printf(&lines, "\nsince the base, %s", change);
	vec_each(name, &marked) {
		change = snapshot_member_change(arena, before, after, *name);
		if (change)
			buf_printf(&lines, "\nsince the base, %s", change);
	}
	if (old != new)
		buf_printf(&lines, "\nsince the base, the size went from %lld to %lld bytes", old,
			   new);
	return buf_str(&lines);
}

/* Returns whether the struct has a finding that is more than a note. */
static bool tell_findings(struct result *tip, const json_t *item, const char *moved)
{
	bool fails = false;

	vec_each(finding, &tip->findings) {
		if (!str_starts(finding->rule, "layout-") ||
		    !is_about(item, finding->symbol, finding->target))
			continue;
		fails |= finding->severity != SEVERITY_NOTE;
		if (finding->detail)
			finding->detail = arena_printf(tip->arena, "%s%s", finding->detail, moved);
	}
	return fails;
}

void layout_compare(const struct result *base, struct result *tip)
{
	SCRATCH(arena);
	json_t *kept = json_array(), *item;
	size_t i;

	json_array_foreach(json_object_get(tip->sections, "structs"), i, item) {
		json_t *before = snapshot_in(base, item), *copy;
		struct strv changes = { 0 };

		if (before)
			changes = snapshot_changes(arena, before, json_object_get(item, "after"),
						   (uint64_t)json_get_int(item, "line_size"));
		if (!tell_findings(tip, item, before ? what_moved(arena, item, before) : "") &&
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
