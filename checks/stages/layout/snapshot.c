// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/snapshot.h"

#include <limits.h>
#include <sys/param.h>

#include "base/str.h"

/* A member of a snapshot. */
struct member_snapshot {
	const char *name; /* NULL if there is none */
	long long offset, size, bit, bits;
};

static json_t *member_json(struct arena *arena, const struct flat_member *field)
{
	const struct member *member = field->member;
	json_t *item;

	item = json_pack("{s:o, s:I, s:I, s:o}", "name", json_text(member->name), "offset",
			 (json_int_t)field->bytes.start, "size",
			 (json_int_t)(field->bytes.end - field->bytes.start), "type",
			 json_text(member_spelling(arena, member)));
	if (member->bits) {
		json_object_set_new(item, "bit", json_integer((json_int_t)(field->bit_offset % 8)));
		json_object_set_new(item, "bits", json_integer((json_int_t)member->bits));
	}
	return item;
}

json_t *snapshot_of(const struct type *type, uint64_t align)
{
	SCRATCH(arena);
	struct flat_members fields = type_fields(arena, type);
	struct byte_spans gaps = type_holes(arena, type);
	json_t *members = json_array(), *holes = json_array();

	vec_each(field, &fields)
		json_array_append_new(members, member_json(arena, field));
	vec_each(gap, &gaps)
		json_array_append_new(holes,
				      json_pack("{s:I, s:I}", "offset", (json_int_t)gap->start,
						"size", (json_int_t)(gap->end - gap->start)));
	return json_pack("{s:I, s:o, s:o, s:o}", "size", (json_int_t)type->size, "alignment",
			 json_known(align), "members", members, "holes", holes);
}

static struct member_snapshot member_at(const json_t *snapshot, size_t index)
{
	const json_t *item = json_array_get(json_object_get(snapshot, "members"), index);

	return (struct member_snapshot){ json_get_str(item, "name"), json_get_int(item, "offset"),
					 json_get_int(item, "size"), json_get_int(item, "bit"),
					 json_get_int(item, "bits") };
}

/* A snapshot, with its members by name. */
struct snapshot_view {
	const json_t *json;
	struct map members;
};

static struct snapshot_view view_of(struct arena *arena, const json_t *snapshot)
{
	struct snapshot_view view = { .json = snapshot };

	for (size_t i = json_array_size(json_object_get(snapshot, "members")); i--;) {
		struct member_snapshot *member = arena_make(arena, struct member_snapshot);

		*member = member_at(snapshot, i);
		map_put(arena, &view.members, member->name, member);
	}
	return view;
}

static struct member_snapshot member_named(const struct snapshot_view *view, const char *name)
{
	const struct member_snapshot *member = name ? map_get(&view->members, name) : NULL;

	return member ? *member : (struct member_snapshot){ 0 };
}

static const char *position(struct arena *arena, const struct member_snapshot *member)
{
	return member->bits ? arena_printf(arena, "%lld:%lld", member->offset, member->bit) :
			      arena_printf(arena, "%lld", member->offset);
}

static const char *extent(struct arena *arena, const struct member_snapshot *member)
{
	long long count = member->bits ? member->bits : member->size;

	return arena_printf(arena, "%lld %s%s", count, member->bits ? "bit" : "byte",
			    count == 1 ? "" : "s");
}

static bool resized(const struct member_snapshot *old, const struct member_snapshot *new)
{
	return old->bits != new->bits || (!old->bits && old->size != new->size);
}

static long long shift(const struct member_snapshot *old, const struct member_snapshot *new)
{
	return (new->offset - old->offset) * 8 + new->bit - old->bit;
}

static const char *member_change(struct arena *arena, const struct member_snapshot *old,
				 const struct member_snapshot *new)
{
	struct strv parts = { 0 };

	if (!old->name && !new->name)
		return NULL;
	if (!old->name)
		return arena_printf(arena, "%s is new: %s at %s", new->name, extent(arena, new),
				    position(arena, new));
	if (!new->name)
		return arena_printf(arena, "%s is gone: it had %s at %s", old->name,
				    extent(arena, old), position(arena, old));
	if (shift(old, new))
		strv_pushf(arena, &parts, "moved from %s to %s", position(arena, old),
			   position(arena, new));
	if (resized(old, new))
		strv_pushf(arena, &parts, "went from %s to %s", extent(arena, old),
			   extent(arena, new));
	return parts.n ?
		       arena_printf(arena, "%s %s", new->name, strv_join(arena, &parts, " and ")) :
		       NULL;
}

static void add_size(struct arena *arena, const json_t *before, const json_t *after,
		     struct strv *changes)
{
	long long from = json_get_int(before, "size"), to = json_get_int(after, "size");

	if (from != to)
		strv_pushf(arena, changes, "the size went from %lld to %lld bytes", from, to);
}

static void add_alignment(struct arena *arena, const json_t *before, const json_t *after,
			  struct strv *changes)
{
	long long from = json_get_int(before, "alignment"), to = json_get_int(after, "alignment");

	if (from && to && from != to)
		strv_pushf(arena, changes, "the alignment went from %lld to %lld", from, to);
}

/* How many members from @index on only moved, and by the same distance. */
static size_t run_length(const struct snapshot_view *before, const json_t *after, size_t index,
			 long long bits)
{
	for (size_t length = 0;; length++) {
		struct member_snapshot new = member_at(after, index + length);
		struct member_snapshot old = member_named(before, new.name);

		if (!old.name || resized(&old, &new) || shift(&old, &new) != bits)
			return length;
	}
}

static void add_members(struct arena *arena, const struct snapshot_view *before,
			const json_t *after, struct strv *changes)
{
	struct snapshot_view now = view_of(arena, after);
	struct member_snapshot old, new;

	for (size_t i = 0; (old = member_at(before->json, i)).name; i++)
		if (!(new = member_named(&now, old.name)).name)
			strv_push(arena, changes, member_change(arena, &old, &new));
	for (size_t i = 0; (new = member_at(after, i)).name; i++) {
		const char *change;
		long long bits;
		size_t run;

		old = member_named(before, new.name);
		change = member_change(arena, &old, &new);
		if (!change)
			continue;
		bits = shift(&old, &new);
		run = bits % 8 ? 0 : run_length(before, after, i, bits);
		if (run > 3) {
			i += run - 1;
			change = arena_printf(arena, "%zu members, %s to %s, moved by %+lld bytes",
					      run, new.name, member_at(after, i).name, bits / 8);
		}
		strv_push(arena, changes, change);
	}
}

static bool straddles(const struct member_snapshot *member, long long line)
{
	return member->size <= line && member->offset % line + member->size > line;
}

static void add_crossings(struct arena *arena, const struct snapshot_view *before,
			  const json_t *after, long long line, struct strv *changes)
{
	struct strv crossed = { 0 };
	struct member_snapshot new;

	for (size_t i = 0; (new = member_at(after, i)).name; i++) {
		struct member_snapshot old = member_named(before, new.name);

		if (old.name && old.offset / line != new.offset / line)
			strv_pushf(arena, &crossed, "%s (%lld to %lld)", new.name,
				   old.offset / line, new.offset / line);
		if (straddles(&new, line) && !(old.name && straddles(&old, line)))
			strv_pushf(arena, changes, "%s now straddles lines %lld and %lld", new.name,
				   new.offset / line, new.offset / line + 1);
	}
	if (crossed.n)
		strv_pushf(arena, changes, "crossed into another line: %s",
			   strv_join(arena, &crossed, ", "));
}

/* As kmalloc_size_roundup() in mm/slab_common.c. */
static long long slab_size(long long size)
{
	long long slab = 8;

	while (slab < size && slab < LLONG_MAX / 2)
		slab *= 2;
	return (slab == 128 || slab == 256) && size <= slab / 4 * 3 ? slab / 4 * 3 : slab;
}

static void add_costs(struct arena *arena, const json_t *before, const json_t *after,
		      long long line, struct strv *changes)
{
	long long from = json_get_int(before, "size"), to = json_get_int(after, "size");

	if (line && howmany(from, line) != howmany(to, line))
		strv_pushf(arena, changes, "the number of cachelines went from %lld to %lld",
			   howmany(from, line), howmany(to, line));
	if (slab_size(from) != slab_size(to))
		strv_pushf(arena, changes,
			   "the slab size, from kmalloc(), went from %lld to %lld bytes",
			   slab_size(from), slab_size(to));
}

struct strv snapshot_changes(struct arena *arena, const json_t *before, const json_t *after,
			     uint64_t line)
{
	struct snapshot_view old = view_of(arena, before);
	struct strv changes = { 0 };

	add_size(arena, before, after, &changes);
	add_costs(arena, before, after, (long long)line, &changes);
	add_alignment(arena, before, after, &changes);
	add_members(arena, &old, after, &changes);
	if (line)
		add_crossings(arena, &old, after, (long long)line, &changes);
	return changes;
}

struct strv snapshot_changes_to(struct arena *arena, const json_t *before, const json_t *after,
				const struct strv *names)
{
	struct snapshot_view old_view = view_of(arena, before), view = view_of(arena, after);
	struct strv changes = { 0 };

	add_alignment(arena, before, after, &changes);
	vec_each(name, names) {
		struct member_snapshot old = member_named(&old_view, *name),
				       new = member_named(&view, *name);
		const char *change = member_change(arena, &old, &new);

		if (change)
			strv_push(arena, &changes, change);
	}
	add_size(arena, before, after, &changes);
	return changes;
}
