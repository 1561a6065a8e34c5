// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/outline.h"

#include "base/json.h"
#include "base/str.h"

#define SECTION "outlines"

static void add_members(struct arena *arena, const struct type *type, const char *prefix,
			uint64_t base, struct outline *outline)
{
	struct flat_members fields = type_fields(arena, type);

	vec_each(field, &fields) {
		const struct member *member = field->member;
		const char *name = arena_printf(arena, "%s%s", prefix, member->name);

		if (type_has_members(member->type) && str_eq(member->type->file, type->file))
			add_members(arena, member->type, arena_printf(arena, "%s.", name),
				    base + field->bit_offset, outline);
		else
			*vec_add(arena, &outline->members) =
				(struct outline_member){ name, base + field->bit_offset,
							 member_bits(member), member };
	}
}

static void index_members(struct arena *arena, struct outline *outline)
{
	vec_each(member, &outline->members)
		map_put(arena, &outline->by_name, member->name, member);
}

struct outline outline_of(struct arena *arena, const struct type *type)
{
	struct outline outline = { .size = type->size };

	add_members(arena, type, "", 0, &outline);
	index_members(arena, &outline);
	return outline;
}

void outline_store(struct result *result, const char *name, const struct type *type)
{
	SCRATCH(arena);
	struct outline outline = outline_of(arena, type);
	json_t *members = json_array();

	vec_each(member, &outline.members)
		json_array_append_new(members,
				      json_pack("[o, I, I]", json_text(member->name),
						(json_int_t)member->bit, (json_int_t)member->bits));
	if (!json_object_get(result->sections, SECTION))
		json_object_set_new(result->sections, SECTION, json_object());
	json_object_set_new(
		json_object_get(result->sections, SECTION), name,
		json_pack("{s:I, s:o}", "size", (json_int_t)outline.size, "members", members));
}

static json_t *section_of(const struct result *result)
{
	return result ? json_object_get(result->sections, SECTION) : NULL;
}

bool outline_load(struct arena *arena, const struct result *result, const char *name,
		  struct outline *outline)
{
	const json_t *item = json_object_get(section_of(result), name), *member;
	size_t i;

	*outline = (struct outline){ .size = (uint64_t)json_get_int(item, "size") };
	json_array_foreach(json_object_get(item, "members"), i, member)
		*vec_add(arena, &outline->members) = (struct outline_member){
			json_string_value(json_array_get(member, 0)),
			(uint64_t)json_integer_value(json_array_get(member, 1)),
			.bits = (uint64_t)json_integer_value(json_array_get(member, 2)),
		};
	index_members(arena, outline);
	return item != NULL;
}

struct strv outlines_stored(struct arena *arena, const struct result *result)
{
	struct strv names = { 0 };
	const char *name;
	json_t *item;

	json_object_foreach(section_of(result), name, item)
		strv_push(arena, &names, name);
	return names;
}

void outlines_drop(struct result *result)
{
	json_object_del(result->sections, SECTION);
}

/* Marks a longest run of the members of @now that are in the order of @before. */
static bool *in_old_order(struct arena *arena, const struct outline *before,
			  const struct outline *now)
{
	size_t count = now->members.n, longest = 0;
	/* .ends[n]: the member that ends the best run of n; .links: the one before it. Both from 1. */
	size_t *ends = arena_array(arena, count + 2, sizeof(size_t));
	size_t *links = arena_array(arena, count + 1, sizeof(size_t));
	const struct outline_member **old = arena_array(arena, count + 1, sizeof(void *));
	bool *kept = arena_array(arena, count + 1, sizeof(bool));

	for (size_t i = 1; i <= count; i++) {
		size_t length = longest;

		old[i] = map_get(&before->by_name, now->members.at[i - 1].name);
		if (!old[i])
			continue;
		while (length && old[ends[length]] > old[i])
			length--;
		links[i] = ends[length];
		ends[length + 1] = i;
		longest += length == longest;
	}
	for (size_t i = ends[longest]; i; i = links[i])
		kept[i - 1] = true;
	return kept;
}

struct member_edits outline_edits(struct arena *arena, const struct outline *before,
				  const struct outline *now)
{
	const bool *kept = in_old_order(arena, before, now);
	struct member_edits edits = { 0 };

	vec_each(member, &now->members) {
		const struct outline_member *old = map_get(&before->by_name, member->name);

		if (!old)
			strv_push(arena, &edits.added, member->name);
		else if (!kept[member - now->members.at])
			strv_push(arena, &edits.moved, member->name);
		else if (old->bits != member->bits)
			strv_push(arena, &edits.resized, member->name);
	}
	return edits;
}
