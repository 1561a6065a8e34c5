// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/fix.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "base/str.h"

/* The search is cubic. */
#define MAX_MEMBERS 400
#define MAX_MOVERS 8

struct fix_search {
	struct arena *arena;
	const struct statement *statement;
	const struct type *type;
	const struct placement *placement;
	struct line_constraint constraint;
	VEC(size_t) named; /* the indices of the members that the statement names */
};

static bool holds(const struct fix_search *search, const struct type *type, uint64_t align)
{
	SCRATCH(arena);
	struct placement placement = *search->placement;
	struct line_constraint constraint;
	const char *missing;

	placement.align = MAX(placement.align, align);
	return constraint_build(arena, search->statement, type, &constraint, &missing, NULL) &&
	       !constraint_test(arena, &constraint, &placement).starts.n;
}

static struct type copy_of(struct arena *arena, const struct type *type)
{
	struct type copy = *type;

	copy.members.at = arena_array(arena, type->members.n + 1, sizeof(struct member));
	memcpy(copy.members.at, type->members.at, type->members.n * sizeof(struct member));
	return copy;
}

static uint64_t align_up(uint64_t value, uint64_t power_of_two)
{
	return (value + power_of_two - 1) & -power_of_two;
}

/* Gives the members the offsets that a compiler would. */
static void lay_out(struct type *type)
{
	uint64_t end = 0;

	vec_each(member, &type->members) {
		uint64_t unit = MAX(member->type->align, member->stated_align) * 8;

		if (!member->bits || member->stated_align ||
		    (end & (unit - 1)) + member->bits > member->type->size * 8)
			end = align_up(end, unit);
		member->bit_offset = end;
		end += member->bits ? member->bits : member->type->size * 8;
		type->align = MAX(type->align, member->stated_align);
	}
	type->size = align_up(end, type->align * 8) / 8;
}

/* Packing and unnamed bitfields do not show in debug info, so check that lay_out() is right. */
static bool predictable(struct arena *arena, const struct type *type)
{
	struct type copy;

	if (type->kind != TYPE_STRUCT || !type->align || !type->members.n ||
	    type->members.n > MAX_MEMBERS)
		return false;
	copy = copy_of(arena, type);
	lay_out(&copy);
	return type_same_layout(&copy, type);
}

static struct type moved(struct arena *arena, const struct type *type, size_t from, size_t to)
{
	struct type copy = copy_of(arena, type);
	struct member *members = copy.members.at;

	if (from < to)
		memmove(&members[from], &members[from + 1], (to - from) * sizeof(*members));
	else
		memmove(&members[to + 1], &members[to], (from - to) * sizeof(*members));
	members[to] = type->members.at[from];
	lay_out(&copy);
	return copy;
}

static uint64_t hole_after(const struct type *type, size_t index)
{
	const struct member *member = &type->members.at[index];
	uint64_t end = member->bit_offset + (member->bits ? member->bits : member->type->size * 8);

	return ((index + 1 < type->members.n ? member[1].bit_offset : type->size * 8) - end) / 8;
}

static const char *describe_move(struct arena *arena, const struct type *type, size_t from,
				 size_t to, bool *fits)
{
	const struct member *members = type->members.at;
	size_t after = from < to ? to : to - 1;

	*fits = to && hole_after(type, after) >= members[from].type->size;
	if (!to)
		return arena_printf(arena, "move %s to the top", members[from].name);
	if (!members[after].name)
		return NULL;
	if (*fits)
		return arena_printf(arena, "move %s into the %" PRIu64 "-byte hole after %s",
				    members[from].name, hole_after(type, after),
				    members[after].name);
	return arena_printf(arena, "move %s to just after %s", members[from].name,
			    members[after].name);
}

/* The best move does not grow the struct, fills a hole, is small and is short, in that order. */
static const char *by_moving(const struct fix_search *search)
{
	const struct type *type = search->type;
	const struct type *last = type->members.at[type->members.n - 1].type;
	size_t places = type->members.n - (last->kind == TYPE_ARRAY && !last->count);
	uint64_t least = UINT64_MAX;
	const char *best = NULL;

	vec_each(from, &search->named) {
		for (size_t to = 0; to < places && *from < places; to++) {
			SCRATCH(arena);
			struct type trial = moved(arena, type, *from, to);
			const char *text;
			uint64_t cost;
			bool fits;

			if (to == *from || !holds(search, &trial, 1))
				continue;
			text = describe_move(arena, type, *from, to, &fits);
			cost = MIN(MAX(trial.size, type->size), UINT32_MAX) * 2 + !fits;
			cost = cost * MAX_LINE_SIZE +
			       MIN(type->members.at[*from].type->size, MAX_LINE_SIZE - 1);
			cost = cost * MAX_MEMBERS + MAX(to, *from) - MIN(to, *from);
			if (text && cost < least) {
				least = cost;
				best = arena_strdup(search->arena, text);
			}
		}
	}
	return best;
}

static const char *attribute(struct arena *arena, uint64_t align, uint64_t line)
{
	return align >= line ? "____cacheline_aligned" :
			       arena_printf(arena, "__aligned(%" PRIu64 ")", align);
}

static const char *by_aligning_member(const struct fix_search *search)
{
	uint64_t line = search->placement->line;

	for (uint64_t align = 2; align <= line; align *= 2) {
		vec_each(index, &search->named) {
			SCRATCH(arena);
			struct type trial = copy_of(arena, search->type);
			struct member *member = &trial.members.at[*index];

			member->stated_align = MAX(member->stated_align, align);
			lay_out(&trial);
			if (!member->bits && holds(search, &trial, align))
				return arena_printf(search->arena, "mark %s %s", member->name,
						    attribute(arena, align, line));
		}
	}
	return NULL;
}

static const char *by_aligning_object(const struct fix_search *search)
{
	const struct placement *placement = search->placement;

	for (uint64_t align = placement->align * 2; align <= placement->line; align *= 2) {
		struct type trial = *search->type;

		if (!placement->count)
			trial.size = align_up(trial.size, align);
		if (holds(search, &trial, align))
			return arena_printf(search->arena,
					    "align the %sstruct to %" PRIu64
					    " bytes, with %s or in its kmem_cache",
					    placement->count ? "outer " : "", align,
					    attribute(search->arena, align, placement->line));
	}
	return NULL;
}

/* Moving the end of a range changes what the statement asks, and so fixes nothing. */
static bool has_range(const struct statement *statement)
{
	vec_each(operand, &statement->operands)
		vec_each(range, &operand->ranges)
			if (range->last)
				return true;
	return false;
}

static void find_named(struct fix_search *search)
{
	for (size_t i = 0; i < search->type->members.n && search->named.n < MAX_MOVERS; i++) {
		vec_each(named, &search->constraint.places) {
			if (named->place.top == &search->type->members.at[i]) {
				vec_push(search->arena, &search->named, i);
				break;
			}
		}
	}
}

static const char *by_regrouping(const struct fix_search *search)
{
	uint64_t bytes = spans_bytes(&search->constraint.sides.at[0]),
		 line = search->placement->line;

	if (search->statement->kind != SAME_LINE)
		return NULL;
	if (bytes > line)
		return arena_printf(search->arena,
				    "The members take %" PRIu64 " bytes and a line has %" PRIu64
				    ": shrink them, or ask for fewer.",
				    bytes, line);
	return arena_printf(search->arena,
			    "Declare the members (%" PRIu64 " bytes) next to each other, and mark "
			    "the first ____cacheline_aligned.",
			    bytes);
}

const char *fix_lines(struct arena *arena, const struct statement *statement,
		      const struct type *type, const struct placement *placement)
{
	struct fix_search search = { arena, statement, type, .placement = placement };
	const char *options[3] = { NULL }, *missing;
	struct strv found = { 0 };
	char *text;

	if (!constraint_build(arena, statement, type, &search.constraint, &missing, NULL))
		return NULL;
	options[1] = by_aligning_object(&search);
	if (predictable(arena, type)) {
		find_named(&search);
		options[0] = has_range(statement) ? NULL : by_moving(&search);
		/* In an embedded struct, an attribute would move the struct itself. */
		options[2] = placement->count ? NULL : by_aligning_member(&search);
	}
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		if (options[i])
			strv_push(arena, &found, options[i]);
	if (!found.n)
		return by_regrouping(&search);
	text = arena_printf(arena, "%s.", strv_join(arena, &found, "; or "));
	*text += 'A' - 'a';
	return text;
}

const char *fix_holes(struct arena *arena, const struct type *type)
{
	struct byte_spans holes = type_holes(arena, type);
	uint64_t least = type->size;
	const char *best = NULL;
	size_t count = predictable(arena, type) ? type->members.n : 0;

	for (size_t after = 0; after < count; after++) {
		for (size_t from = 0; from < count && hole_after(type, after); from++) {
			const struct member *member = &type->members.at[from];
			size_t to = from < after ? after : after + 1;
			const char *text;
			uint64_t size;
			bool fits;
			SCRATCH(scratch);

			if (!member->name || !member->type->size || from == after ||
			    member->type->size > hole_after(type, after))
				continue;
			size = moved(scratch, type, from, to).size;
			text = size < least ? describe_move(arena, type, from, to, &fits) : NULL;
			if (text) {
				least = size;
				best = text;
			}
		}
	}
	if (best)
		return arena_printf(arena, "To save %" PRIu64 " bytes, %s.", type->size - least,
				    best);
	return holes.n ? arena_printf(arena,
				      "Holes take %" PRIu64 " bytes; 'perfvet show' draws them.",
				      spans_bytes(&holes)) :
			 NULL;
}
