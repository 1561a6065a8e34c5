// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/constraint.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/str.h"

#define MAX_LISTED 16

struct constraint_builder {
	struct arena *arena;
	const struct type *type;
	struct line_constraint *constraint;
	const char **missing;
	struct error *err;
};

static bool locate(struct constraint_builder *builder, const char *path, struct byte_span *bytes)
{
	struct named_place *named = vec_add(builder->arena, &builder->constraint->places);

	named->path = path;
	if (!type_resolve(builder->arena, builder->type, path, &named->place, builder->err)) {
		*builder->missing = path;
		return false;
	}
	*bytes = named->place.bytes;
	return true;
}

static bool add_operand(struct constraint_builder *builder, const struct operand *operand,
			struct byte_spans *side)
{
	vec_each(range, &operand->ranges) {
		struct byte_span first, last;

		if (!locate(builder, range->first, &first))
			return false;
		last = first;
		if (range->last && !locate(builder, range->last, &last))
			return false;
		vec_push(builder->arena, side,
			 ((struct byte_span){ MIN(first.start, last.start),
					      MAX(first.end, last.end) }));
	}
	spans_merge(side);
	return true;
}

static struct byte_spans without(struct arena *arena, const struct byte_spans *all,
				 const struct byte_spans *cut)
{
	struct byte_spans rest = { 0 };

	vec_each(span, all) {
		uint64_t from = span->start;

		vec_each(gap, cut) {
			if (gap->end <= from || gap->start >= span->end)
				continue;
			if (gap->start > from)
				vec_push(arena, &rest, ((struct byte_span){ from, gap->start }));
			from = gap->end;
		}
		if (from < span->end)
			vec_push(arena, &rest, ((struct byte_span){ from, span->end }));
	}
	return rest;
}

/*
 * "alone" is "apart" from the other members and from the bytes on either side of the object.
 * Every span is shifted by MAX_LINE_SIZE, so that the byte before the object has an offset.
 */
static void add_other_data(struct arena *arena, const struct type *type,
			   struct line_constraint *constraint)
{
	struct byte_spans data = type_data(arena, type), *own = &constraint->sides.at[0];
	struct byte_spans others = without(arena, &data, own);
	uint64_t end = MAX(type->size, own->n ? own->at[own->n - 1].end : 0);

	vec_push(arena, &others, ((struct byte_span){ end, end + 1 }));
	vec_push(arena, &constraint->sides, others);
	vec_each(side, &constraint->sides)
		vec_each(span, side)
			*span = (struct byte_span){ span->start + MAX_LINE_SIZE,
						    span->end + MAX_LINE_SIZE };
	vec_push(arena, &constraint->sides.at[1],
		 ((struct byte_span){ MAX_LINE_SIZE - 1, MAX_LINE_SIZE }));
	spans_merge(&constraint->sides.at[1]);
}

bool constraint_build(struct arena *arena, const struct statement *statement,
		      const struct type *type, struct line_constraint *constraint,
		      const char **missing, struct error *err)
{
	struct constraint_builder builder = { arena, type, constraint, missing, err };
	struct byte_spans *side = NULL;

	*constraint = (struct line_constraint){ .kind = statement->kind, .lines = 1 };
	vec_each(operand, &statement->operands) {
		if (!side || statement->kind == APART)
			side = vec_add(arena, &constraint->sides);
		if (!add_operand(&builder, operand, side))
			return false;
	}
	if (side && statement->kind == ALONE)
		add_other_data(arena, type, constraint);
	if (statement->kind == MAX_LINES) {
		constraint->lines = statement->number;
		side = vec_add(arena, &constraint->sides);
		vec_push(arena, side, ((struct byte_span){ 0, type->size }));
		spans_merge(side);
	}
	return true;
}

/* The numbers of the lines that @bytes lie in. */
static struct byte_span lines_of(const struct byte_span *bytes, uint64_t start, uint64_t line)
{
	return (struct byte_span){ (start + bytes->start) / line,
				   (start + bytes->end - 1) / line + 1 };
}

/* With @left and @right the same, these are the lines that it touches. */
static uint64_t lines_shared(const struct byte_spans *left, const struct byte_spans *right,
			     uint64_t start, uint64_t line)
{
	uint64_t count = 0, counted = 0;

	for (size_t i = 0, j = 0; i < left->n && j < right->n;) {
		struct byte_span a = lines_of(&left->at[i], start, line);
		struct byte_span b = lines_of(&right->at[j], start, line);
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

static uint64_t excess_at(const struct line_constraint *constraint, uint64_t start, uint64_t line)
{
	const struct byte_spans *sides = constraint->sides.at;
	uint64_t count = 0;

	if (constraint->kind == SAME_LINE || constraint->kind == MAX_LINES) {
		count = lines_shared(sides, sides, start, line);
		return count > constraint->lines ? count - constraint->lines : 0;
	}
	for (size_t i = 0; i < constraint->sides.n; i++)
		for (size_t j = 0; j < i; j++)
			count += lines_shared(&sides[i], &sides[j], start, line);
	return count;
}

struct violation constraint_test(struct arena *arena, const struct line_constraint *constraint,
				 const struct placement *placement)
{
	uint64_t line = placement->line, step = MIN(placement->align, line), total = 0;
	bool *possible = arena_array(arena, step, sizeof(*possible));
	struct violation violation = { 0 };

	for (uint64_t i = 0; i < MIN(MAX(placement->count, 1), step); i++)
		possible[(placement->offset + i * placement->stride) & (step - 1)] = true;
	for (uint64_t start = 0; start < line; start++) {
		uint64_t excess =
			possible[start & (step - 1)] ? excess_at(constraint, start, line) : 0;

		violation.possible += possible[start & (step - 1)];
		total += MIN(excess, UINT32_MAX);
		if (excess)
			vec_push(arena, &violation.starts, start);
	}
	violation.weight = violation.possible ? total * line / violation.possible : 0;
	return violation;
}

uint64_t placement_align(const struct placement *placement)
{
	uint64_t bits = placement->align | placement->offset |
			(placement->count > 1 ? placement->stride : 0);

	return bits & -bits;
}

static const char *operand_list(struct arena *arena, const struct statement *statement)
{
	struct buf text = { .arena = arena };

	for (size_t i = 0; i < statement->operands.n; i++) {
		if (i)
			buf_puts(&text, i + 1 < statement->operands.n ? ", " : " and ");
		buf_puts(&text, statement->operands.at[i].text);
	}
	return buf_str(&text);
}

static const char *what_happens(struct arena *arena, const struct statement *statement,
				const struct type *type, uint64_t line)
{
	const char *members = operand_list(arena, statement);
	bool several = statement->operands.n > 1;

	switch (statement->kind) {
	case SAME_LINE:
		return arena_printf(arena, "%s %s not in one %" PRIu64 "-byte line", members,
				    several ? "are" : "is", line);
	case APART:
		return arena_printf(arena, "%s%s share a %" PRIu64 "-byte line",
				    statement->operands.n > 2 ? "two of " : "", members, line);
	case ALONE:
		return arena_printf(arena, "%s share%s a %" PRIu64 "-byte line with other data",
				    members, several ? "" : "s", line);
	default:
		return arena_printf(arena,
				    "its %" PRIu64 " bytes touch more than %" PRIu64
				    " line%s of %" PRIu64 " bytes",
				    type->size, statement->number,
				    statement->number == 1 ? "" : "s", line);
	}
}

const char *violation_message(struct arena *arena, const struct statement *statement,
			      const struct type *type, const struct violation *violation,
			      uint64_t line)
{
	return arena_printf(arena, "%s at %zu of %zu possible start%s",
			    what_happens(arena, statement, type, line), violation->starts.n,
			    violation->possible, violation->possible == 1 ? "" : "s");
}

static void add_place(struct buf *text, const struct named_place *named, uint64_t start,
		      uint64_t line)
{
	const struct byte_span *bytes = &named->place.bytes;
	uint64_t first = (start + bytes->start) / line, last = (start + bytes->end - 1) / line;

	if (bytes->start == bytes->end) {
		buf_printf(text, "  %s: no bytes\n", named->path);
		return;
	}
	buf_printf(text, "  %s: bytes %" PRIu64 "-%" PRIu64 ", line %" PRIu64, named->path,
		   bytes->start, bytes->end - 1, first);
	if (last > first)
		buf_printf(text, " to %" PRIu64, last);
	buf_putc(text, '\n');
}

const char *violation_detail(struct arena *arena, const struct line_constraint *constraint,
			     const struct violation *violation, uint64_t line)
{
	struct buf text = { .arena = arena };

	buf_puts(&text, "broken when the object starts at byte ");
	for (size_t i = 0; i < violation->starts.n && i < MAX_LISTED; i++)
		buf_printf(&text, "%s%" PRIu64, i ? ", " : "", violation->starts.at[i]);
	if (violation->starts.n > MAX_LISTED)
		buf_printf(&text, " ... %" PRIu64, violation->starts.at[violation->starts.n - 1]);
	buf_puts(&text, " of a line");
	if (constraint->places.n && violation->starts.n > 1)
		buf_printf(&text, "; at %" PRIu64, violation->starts.at[0]);
	buf_puts(&text, constraint->places.n ? ":\n" : "\n");
	for (size_t i = 0; i < constraint->places.n && i < MAX_LISTED; i++)
		add_place(&text, &constraint->places.at[i], violation->starts.at[0], line);
	return buf_str(&text);
}
