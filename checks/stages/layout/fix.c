// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/fix.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "base/str.h"
#include "types/arrange.h"

/* Each place of each mover costs a test of the whole statement. */
#define MAX_MOVERS 8
#define MAX_NAMED 64
/* The search for a smaller struct is cubic. */
#define MAX_SHRUNK 400

struct fix_search {
	struct arena *arena;
	const struct statement *statement;
	const struct type *type;
	const struct placement *placement;
	const struct held_statements *held; /* may be NULL */
	struct line_constraint constraint;
	VEC(size_t) named; /* the indices of the members that the statement names */

	uint64_t least;
	const char *best;
};

static bool statement_holds(const struct statement *statement, const struct type *type,
			    const struct placement *placement)
{
	SCRATCH(arena);
	struct line_constraint constraint;
	struct byte_spans holes;
	const char *missing;

	if (!constraint_build(arena, statement, type, &constraint, &missing, NULL))
		return false;
	switch (statement->kind) {
	case MAX_SIZE:
		return type->size <= statement->number;
	case MAX_HOLES:
		holes = type_holes(arena, type);
		return spans_bytes(&holes) <= statement->number;
	case OFFSET:
		return constraint.places.at[0].place.bytes.start == statement->number;
	case INSIDE:
		return !constraint_outsiders(arena, statement, type, &constraint).n;
	default:
		return !constraint_test(arena, &constraint, placement).starts.n;
	}
}

bool statements_hold(const struct held_statements *held, const struct type *type)
{
	for (size_t i = 0; held && i < held->n; i++)
		if (!statement_holds(held->at[i].statement, type, held->at[i].placement))
			return false;
	return true;
}

static bool holds(const struct fix_search *search, const struct type *type, uint64_t align)
{
	struct placement placement = *search->placement;

	placement.align = MAX(placement.align, align);
	return statement_holds(search->statement, type, &placement);
}

static void try_move(void *context, const struct member_move *move)
{
	struct fix_search *search = context;

	if ((search->best && move->cost >= search->least) || !holds(search, move->type, 1) ||
	    !statements_hold(search->held, move->type))
		return;
	search->least = move->cost;
	search->best = arena_strdup(search->arena, move->text);
}

static void try_member(struct fix_search *search, const char *name)
{
	type_each_move(search->type, &(struct strv){ &name, .n = 1 }, try_move, search);
}

const char *fix_sentence(struct arena *arena, const char *text)
{
	return arena_printf(arena, "%c%s.", toupper((unsigned char)*text), text + 1);
}

const char *fix_by_moving(struct arena *arena, const struct held_statement *broken,
			  const struct type *type, const struct strv *members,
			  const struct held_statements *held)
{
	struct fix_search search = { arena, broken->statement, type, broken->placement,
				     .held = held };

	for (size_t i = 0; i < MIN(members->n, MAX_MOVERS); i++)
		try_member(&search, members->at[i]);
	if (!search.best && members->n > 1)
		type_each_move(type, members, try_move, &search);
	return search.best ? fix_sentence(arena, search.best) : NULL;
}

static const char *by_moving(struct fix_search *search)
{
	vec_each(index, &search->named)
		try_member(search, search->type->members.at[*index].name);
	return search->best;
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
			struct type *trial = type_copy(arena, search->type);
			struct member *member = &trial->members.at[*index];

			member->stated_align = MAX(member->stated_align, align);
			type_lay_out(trial);
			if (!member->bits && holds(search, trial, align))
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
			trial.size = roundup(trial.size, align);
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

	if (!constraint_build(arena, statement, type, &search.constraint, &missing, NULL))
		return NULL;
	options[1] = by_aligning_object(&search);
	if (type->kind == TYPE_STRUCT && search.constraint.places.n <= MAX_NAMED &&
	    type_is_predictable(type)) {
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
	return fix_sentence(arena, strv_join(arena, &found, "; or "));
}

static void try_shrinking(void *context, const struct member_move *move)
{
	struct fix_search *search = context;

	if (move->type->size >= search->least || !move->fits)
		return;
	search->least = move->type->size;
	search->best = arena_strdup(search->arena, move->text);
}

const char *fix_holes(struct arena *arena, const struct type *type)
{
	struct fix_search search = { arena, .least = type->size };
	struct byte_spans holes = type_holes(arena, type);
	uint64_t largest = type->align;

	vec_each(hole, &holes)
		largest = MAX(largest, hole->end - hole->start);
	for (size_t i = type->members.n <= MAX_SHRUNK ? type->members.n : 0; i--;) {
		struct member member = type->members.at[i];

		if (member.name && member.type->size && member.type->size <= largest)
			type_each_move(type, &(struct strv){ &member.name, .n = 1 }, try_shrinking,
				       &search);
	}
	if (search.best)
		return arena_printf(arena, "To save %" PRIu64 " bytes, %s.",
				    type->size - search.least, search.best);
	return holes.n ? arena_printf(arena,
				      "Holes take %" PRIu64 " bytes; 'perfvet show' draws them.",
				      spans_bytes(&holes)) :
			 NULL;
}
