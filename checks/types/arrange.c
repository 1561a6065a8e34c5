// SPDX-License-Identifier: GPL-2.0-only
#include "types/arrange.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "base/str.h"
#include "base/word.h"

/* Each move lays the struct out again. */
#define MAX_MEMBERS 1024

/* The index of a member in each struct on the way to it. */
struct member_chain {
	size_t *at;
	size_t n, cap;
};

struct type *type_copy(struct arena *arena, const struct type *type)
{
	struct type *copy = arena_make(arena, struct type);

	*copy = *type;
	copy->members.at = arena_array(arena, type->members.n + 1, sizeof(struct member));
	copy->members.cap = type->members.n + 1;
	for (size_t i = 0; i < type->members.n; i++)
		copy->members.at[i] = type->members.at[i];
	return copy;
}

static uint64_t align_up(uint64_t value, uint64_t power_of_two)
{
	return (value + power_of_two - 1) & -power_of_two;
}

void type_lay_out(struct type *type)
{
	uint64_t end = 0;

	vec_each(member, &type->members) {
		uint64_t unit = MAX(member->type->align, member->stated_align) * 8;
		uint64_t start = type->kind == TYPE_UNION ? 0 : end;

		if (!member->bits || member->stated_align ||
		    (start & (unit - 1)) + member->bits > member->type->size * 8)
			start = align_up(start, unit);
		member->bit_offset = start;
		end = MAX(end, start + member_bits(member));
		type->align = MAX(type->align, member->stated_align);
	}
	type->size = align_up(end, type->align * 8) / 8;
}

bool type_is_predictable(const struct type *type)
{
	SCRATCH(arena);
	struct type *copy;

	if (!type_has_members(type) || !type->align || !type->members.n ||
	    type->members.n > MAX_MEMBERS)
		return false;
	copy = type_copy(arena, type);
	type_lay_out(copy);
	return type_same_layout(copy, type);
}

const struct type *type_with_word(struct arena *arena, const struct type *type, uint64_t word)
{
	struct type *copy = type_copy(arena, type);
	uint64_t stated = type->align_stated ? type->align : 1;
	bool packed = type_has_members(type) && !type_is_predictable(type);

	if (type->kind == TYPE_SCALAR) {
		copy->size = type->word ? word : type->size;
		copy->align = MAX(stated, MIN(copy->size, word));
	} else if (type->kind == TYPE_ARRAY) {
		copy->element = type_with_word(arena, type->element, word);
		type_finish_array(copy, NULL);
	}
	if (!type_has_members(type))
		return copy;
	copy->align = packed ? MIN(MAX(type->align, 1), MAX(stated, word)) : stated;
	vec_each(member, &copy->members) {
		member->type = type_with_word(arena, member->type, word);
		copy->align = packed ? copy->align : MAX(copy->align, member->type->align);
	}
	if (!packed)
		type_lay_out(copy);
	return copy;
}

/* Follows @path up to its first index. */
static bool find_chain(struct arena *arena, const struct type *type, const char *path,
		       struct member_chain *chain)
{
	size_t length = word_length(path);

	vec_each(member, &type->members) {
		bool named = member->name && strlen(member->name) == length &&
			     !strncmp(member->name, path, length);

		vec_push(arena, chain, (size_t)(member - type->members.at));
		if (named)
			return path[length] != '.' ||
			       find_chain(arena, member->type, path + length + 1, chain);
		if (!member->name && find_chain(arena, member->type, path, chain))
			return true;
		chain->at[--chain->n] = 0;
	}
	return false;
}

struct move_search {
	const struct type *root, *owner;
	struct member_chain chain; /* to the first that moves */
	bool *moves; /* for each member of .owner */
	struct strv names;
	uint64_t bytes;
};

static bool find_movers(struct arena *arena, struct move_search *search, const struct strv *paths)
{
	struct member_chain *chain = &search->chain;
	const struct type *owner = search->root;

	if (!paths->n || !find_chain(arena, owner, paths->at[0], chain))
		return false;
	for (size_t i = 0; i + 1 < chain->n && type_is_predictable(owner); i++)
		owner = owner->members.at[chain->at[i]].type;
	if (owner->kind != TYPE_STRUCT || !type_is_predictable(owner) ||
	    !str_eq(owner->file, search->root->file))
		return false;
	search->owner = owner;
	search->moves = arena_array(arena, owner->members.n, sizeof(bool));
	vec_each(path, paths) {
		struct member_chain other = { 0 };
		size_t last = chain->n - 1;

		if (!find_chain(arena, search->root, *path, &other) || other.n != chain->n ||
		    memcmp(other.at, chain->at, last * sizeof(size_t)) != 0 ||
		    search->moves[other.at[last]])
			continue;
		search->moves[other.at[last]] = true;
		search->bytes += owner->members.at[other.at[last]].type->size;
		strv_push(arena, &search->names, arena_strndup(arena, *path, strcspn(*path, "[")));
	}
	return true;
}

/* @type, which lies at @depth of the chain, with the movers before the member @before. */
static const struct type *moved(struct arena *arena, const struct move_search *search,
				const struct type *type, size_t depth, size_t before)
{
	struct type *copy = type_copy(arena, type);
	const struct member *members = type->members.at;
	size_t count = 0;

	if (depth + 1 < search->chain.n) {
		struct member *holder = &copy->members.at[search->chain.at[depth]];

		holder->type = moved(arena, search, holder->type, depth + 1, before);
	}
	for (size_t i = 0; depth + 1 == search->chain.n && i <= type->members.n; i++) {
		for (size_t mover = 0; i == before && mover < type->members.n; mover++)
			if (search->moves[mover])
				copy->members.at[count++] = members[mover];
		if (i < type->members.n && !search->moves[i])
			copy->members.at[count++] = members[i];
	}
	type_lay_out(copy);
	return copy;
}

static uint64_t hole_before(const struct type *type, size_t index)
{
	const struct member *last = &type->members.at[index - 1];
	uint64_t end = last->bit_offset + member_bits(last);

	return ((index < type->members.n ? last[1].bit_offset : type->size * 8) - end) / 8;
}

/* NULL if the place has no name. */
static const char *describe_place(struct arena *arena, const struct move_search *search,
				  size_t before, bool fits)
{
	const struct member *next = &search->owner->members.at[before];

	if (!before && search->owner == search->root)
		return "to the top";
	if (before && next[-1].name && fits)
		return arena_printf(arena, "into the %" PRIu64 "-byte hole after %s",
				    hole_before(search->owner, before), next[-1].name);
	if (before && next[-1].name)
		return arena_printf(arena, "to just after %s", next[-1].name);
	return before < search->owner->members.n && next->name ?
		       arena_printf(arena, "to just before %s", next->name) :
		       NULL;
}

void type_each_move(const struct type *type, const struct strv *paths,
		    void (*visit)(void *context, const struct member_move *move), void *context)
{
	SCRATCH(lasting);
	struct move_search search = { .root = type };
	const struct type *last;
	size_t count, from;

	if (!find_movers(lasting, &search, paths))
		return;
	count = search.owner->members.n;
	from = search.chain.at[search.chain.n - 1];
	last = search.owner->members.at[count - 1].type;
	/* A flexible array stays at the end. */
	if (last->kind == TYPE_ARRAY && !last->count && search.moves[--count])
		return;
	for (size_t before = 0; before <= count; before++) {
		SCRATCH(arena);
		bool fits = before && hole_before(search.owner, before) >= search.bytes;
		const char *place = describe_place(arena, &search, before, fits);
		struct member_move move = { .fits = fits };

		if (!place || (before && search.moves[before - 1]) ||
		    (before == from && search.names.n == 1))
			continue;
		move.type = moved(arena, &search, type, 0, before);
		move.text = arena_printf(arena, "move %s %s",
					 strv_join(arena, &search.names, " and "), place);
		move.cost = MIN(MAX(move.type->size, type->size), UINT32_MAX) * 2 + !fits;
		move.cost = move.cost * UINT16_MAX + MIN(search.bytes, UINT16_MAX - 1);
		move.cost = move.cost * (MAX_MEMBERS + 1) + (!before	   ? MAX_MEMBERS :
							     before > from ? before - from - 1 :
									     from - before);
		visit(context, &move);
	}
}
