// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/claim.h"

#include <sys/param.h>

struct builder {
	struct arena *arena;
	const struct type *type;
	struct claim *claim;
	const char **missing;
	struct error *err;
};

static bool locate(struct builder *builder, const char *path, struct span *bytes)
{
	struct named_place *named = vec_add(builder->arena, &builder->claim->places);

	named->path = path;
	if (!type_resolve(builder->arena, builder->type, path, &named->place, builder->err)) {
		*builder->missing = path;
		return false;
	}
	*bytes = named->place.bytes;
	return true;
}

static bool add_operand(struct builder *builder, const struct operand *operand, struct spans *side)
{
	vec_each(range, &operand->ranges) {
		struct span first, last;

		if (!locate(builder, range->first, &first))
			return false;
		last = first;
		if (range->last && !locate(builder, range->last, &last))
			return false;
		vec_push(builder->arena, side,
			 ((struct span){ MIN(first.start, last.start), MAX(first.end, last.end) }));
	}
	spans_merge(side);
	return true;
}

static struct spans without(struct arena *arena, const struct spans *all, const struct spans *cut)
{
	struct spans rest = { 0 };

	vec_each(span, all) {
		uint64_t from = span->start;

		vec_each(gap, cut) {
			if (gap->end <= from || gap->start >= span->end)
				continue;
			if (gap->start > from)
				vec_push(arena, &rest, ((struct span){ from, gap->start }));
			from = gap->end;
		}
		if (from < span->end)
			vec_push(arena, &rest, ((struct span){ from, span->end }));
	}
	return rest;
}

/*
 * To be alone is to be apart from the other members and from whatever lies on either side of
 * the object. All moves up by the longest line, which makes room for the neighbour below.
 */
static void add_strangers(struct arena *arena, const struct type *type, struct claim *claim)
{
	struct spans data = type_data(arena, type), *own = &claim->sides.at[0];
	struct spans others = without(arena, &data, own);
	uint64_t end = MAX(type->size, own->n ? own->at[own->n - 1].end : 0);

	vec_push(arena, &others, ((struct span){ end, end + 1 }));
	vec_push(arena, &claim->sides, others);
	vec_each(side, &claim->sides)
		vec_each(span, side)
			*span = (struct span){ span->start + MAX_LINE_SIZE,
					       span->end + MAX_LINE_SIZE };
	vec_push(arena, &claim->sides.at[1], ((struct span){ MAX_LINE_SIZE - 1, MAX_LINE_SIZE }));
	spans_merge(&claim->sides.at[1]);
}

bool claim_build(struct arena *arena, const struct statement *statement, const struct type *type,
		 struct claim *claim, const char **missing, struct error *err)
{
	struct builder builder = { arena, type, claim, missing, err };
	struct spans *side = NULL;

	*claim = (struct claim){ .kind = statement->kind, .lines = 1 };
	vec_each(operand, &statement->operands) {
		if (!side || statement->kind == APART)
			side = vec_add(arena, &claim->sides);
		if (!add_operand(&builder, operand, side))
			return false;
	}
	if (side && statement->kind == ALONE)
		add_strangers(arena, type, claim);
	if (statement->kind == MAX_LINES) {
		claim->lines = statement->number;
		side = vec_add(arena, &claim->sides);
		vec_push(arena, side, ((struct span){ 0, type->size }));
		spans_merge(side);
	}
	return true;
}

/* The numbers of the lines that @bytes lie in. */
static struct span lines_of(const struct span *bytes, uint64_t start, uint64_t line)
{
	return (struct span){ (start + bytes->start) / line, (start + bytes->end - 1) / line + 1 };
}

/* With @left and @right the same, these are the lines that it touches. */
static uint64_t lines_shared(const struct spans *left, const struct spans *right, uint64_t start,
			     uint64_t line)
{
	uint64_t count = 0, counted = 0;

	for (size_t i = 0, j = 0; i < left->n && j < right->n;) {
		struct span a = lines_of(&left->at[i], start, line);
		struct span b = lines_of(&right->at[j], start, line);
		uint64_t from = MAX(counted, MAX(a.start, b.start)), to = MIN(a.end, b.end);

		if (from < to) {
			count += to - from;
			counted = to;
		}
		if (a.end < b.end)
			i++;
		else
			j++;
	}
	return count;
}

static uint64_t excess_at(const struct claim *claim, uint64_t start, uint64_t line)
{
	const struct spans *sides = claim->sides.at;
	uint64_t count = 0;

	if (claim->kind == SAME_LINE || claim->kind == MAX_LINES) {
		count = lines_shared(sides, sides, start, line);
		return count > claim->lines ? count - claim->lines : 0;
	}
	for (size_t i = 0; i < claim->sides.n; i++)
		for (size_t j = 0; j < i; j++)
			count += lines_shared(&sides[i], &sides[j], start, line);
	return count;
}

struct breach claim_test(struct arena *arena, const struct claim *claim,
			 const struct placement *placement)
{
	uint64_t line = placement->line, step = MIN(placement->align, line), total = 0;
	bool *possible = arena_array(arena, step, sizeof(*possible));
	struct breach breach = { 0 };

	for (uint64_t i = 0; i < MIN(MAX(placement->count, 1), step); i++)
		possible[(placement->offset + i * placement->stride) & (step - 1)] = true;
	for (uint64_t start = 0; start < line; start++) {
		uint64_t excess = possible[start & (step - 1)] ? excess_at(claim, start, line) : 0;

		breach.possible += possible[start & (step - 1)];
		total += MIN(excess, UINT32_MAX);
		if (excess)
			vec_push(arena, &breach.starts, start);
	}
	breach.weight = breach.possible ? total * line / breach.possible : 0;
	return breach;
}

uint64_t placement_align(const struct placement *placement)
{
	uint64_t bits = placement->align | placement->offset |
			(placement->count > 1 ? placement->stride : 0);

	return bits & -bits;
}
