// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/constraint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/str.h"

#define MAX_LISTED 16

struct constraint_builder {
	struct arena *arena;
	const struct type *type;
	struct line_constraint *constraint;
	const char **missing;
	struct error *err;
	struct map index;
};

static bool locate(struct constraint_builder *builder, const char *path, struct byte_span *bytes)
{
	struct named_place *named = vec_add(builder->arena, &builder->constraint->places);

	named->path = path;
	if (!type_resolve(builder->arena, &builder->index, builder->type, path, &named->place,
			  builder->err)) {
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
	struct constraint_builder builder = { arena, type, constraint, missing, .err = err };
	struct byte_spans *side = NULL;

	*constraint = (struct line_constraint){ .kind = statement->kind, .lines = 1 };
	vec_each(operand, &statement->operands) {
		if (!side || statement->kind == APART ||
		    (statement->kind == INSIDE && constraint->sides.n == 1))
			side = vec_add(arena, &constraint->sides);
		if (!add_operand(&builder, operand, side))
			return false;
	}
	vec_each(each, &constraint->sides)
		spans_merge(each);
	if (side && statement->kind == ALONE)
		add_other_data(arena, type, constraint);
	if (statement->kind == MAX_LINES)
		constraint->lines = statement->number;
	if (statement->kind == MAX_LINES && !side) {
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

static uint64_t lines_at(const struct byte_spans *spans, uint64_t start, uint64_t line)
{
	uint64_t count = 0, counted = 0;

	vec_each(span, spans) {
		struct byte_span lines = lines_of(span, start, line);

		count += lines.end - MAX(counted, lines.start);
		counted = lines.end;
	}
	return count;
}

/* One side enters the lines from .line on, or leaves them. */
struct line_event {
	uint64_t line;
	bool enters;
};

static int by_line(const void *left, const void *right)
{
	const struct line_event *a = left, *b = right;

	return a->line != b->line ? (a->line > b->line ? 1 : -1) : b->enters - a->enters;
}

/* For each pair of sides, the lines that they share. */
static uint64_t lines_shared(const struct line_constraint *constraint, uint64_t start,
			     uint64_t line)
{
	SCRATCH(arena);
	VEC(struct line_event) events = { 0 };
	uint64_t count = 0, sides = 0;

	vec_each(side, &constraint->sides) {
		uint64_t counted = 0;

		vec_each(span, side) {
			struct byte_span lines = lines_of(span, start, line);

			*vec_add(arena, &events) =
				(struct line_event){ MAX(counted, lines.start), true };
			vec_add(arena, &events)->line = counted = lines.end;
		}
	}
	if (events.n)
		qsort(events.at, events.n, sizeof(*events.at), by_line);
	vec_each(event, &events) {
		if (sides > 1)
			count += (event->line - event[-1].line) * (sides * (sides - 1) / 2);
		sides = event->enters ? sides + 1 : sides - 1;
	}
	return count;
}

static uint64_t excess_at(const struct line_constraint *constraint, uint64_t start, uint64_t line)
{
	uint64_t count;

	if (constraint->kind != SAME_LINE && constraint->kind != MAX_LINES)
		return lines_shared(constraint, start, line);
	count = lines_at(constraint->sides.at, start, line);
	return count > constraint->lines ? count - constraint->lines : 0;
}

struct starts placement_starts(struct arena *arena, const struct placement *placement)
{
	uint64_t step = MIN(placement->align, placement->line);
	bool *possible = arena_array(arena, step, sizeof(*possible));
	struct starts starts = { .line = placement->line };

	for (uint64_t i = 0; i < MIN(MAX(placement->count, 1), step); i++)
		possible[(placement->offset + i * placement->stride) & (step - 1)] = true;
	for (uint64_t start = 0; start < starts.line; start++)
		if (possible[start & (step - 1)])
			vec_push(arena, &starts, start);
	return starts;
}

struct line_count lines_touched(const struct byte_spans *spans, const struct starts *starts)
{
	struct line_count count = { .min = starts->n ? UINT64_MAX : 0 };

	vec_each(start, starts) {
		uint64_t lines = lines_at(spans, *start, starts->line);

		count.min = MIN(count.min, lines);
		count.max = MAX(count.max, lines);
		count.mean += (double)lines / (double)starts->n;
	}
	return count;
}

double starts_sharing(struct byte_span left, struct byte_span right, const struct starts *starts)
{
	double share = 0;

	vec_each(start, starts) {
		struct byte_span a = lines_of(&left, *start, starts->line);
		struct byte_span b = lines_of(&right, *start, starts->line);

		share += (MAX(a.start, b.start) < MIN(a.end, b.end)) / (double)starts->n;
	}
	return share;
}

struct violation constraint_test(struct arena *arena, const struct line_constraint *constraint,
				 const struct placement *placement)
{
	struct starts starts = placement_starts(arena, placement);
	struct violation violation = { .possible = starts.n };
	uint64_t total = 0;

	vec_each(start, &starts) {
		uint64_t excess = excess_at(constraint, *start, starts.line);

		total += MIN(excess, UINT32_MAX);
		if (excess)
			vec_push(arena, &violation.starts, *start);
	}
	violation.weight = starts.n ? total * starts.line / starts.n : 0;
	return violation;
}

static bool overlaps(const struct byte_spans *spans, struct byte_span bytes)
{
	vec_each(span, spans)
		if (MAX(span->start, bytes.start) < MIN(span->end, bytes.end))
			return true;
	return false;
}

struct strv constraint_outsiders(struct arena *arena, const struct statement *statement,
				 const struct type *type, const struct line_constraint *constraint)
{
	const struct byte_spans *allowed = &constraint->sides.at[1];
	const struct named_place *named = constraint->places.at;
	struct flat_members fields = type_fields(arena, type);
	struct strv names = { 0 };

	vec_each(range, &statement->operands.at[0].ranges) {
		const struct byte_span *first = &named->place.bytes;
		const struct byte_span *last = &named[range->last != NULL].place.bytes;

		named += range->last ? 2 : 1;
		if (!range->last && first->start < first->end && !overlaps(allowed, *first))
			strv_push(arena, &names, range->first);
		for (size_t i = 0; range->last && i < fields.n; i++) {
			struct byte_span bytes = fields.at[i].bytes;

			if (MAX(bytes.start, MIN(first->start, last->start)) <
				    MIN(bytes.end, MAX(first->end, last->end)) &&
			    !overlaps(allowed, bytes))
				strv_push(arena, &names, fields.at[i].member->name);
		}
	}
	return names;
}

uint64_t placement_align(const struct placement *placement)
{
	uint64_t bits = placement->align | placement->offset |
			(placement->count > 1 ? placement->stride : 0);

	return bits & -bits;
}

const char *operand_list(struct arena *arena, const struct statement *statement, size_t first)
{
	struct buf text = { .arena = arena };

	for (size_t i = first; i < statement->operands.n; i++) {
		if (i > first)
			buf_puts(&text, i + 1 < statement->operands.n ? ", " : " and ");
		buf_puts(&text, statement->operands.at[i].text);
	}
	return buf_str(&text);
}

static const char *what_happens(struct arena *arena, const struct statement *statement,
				const struct type *type, uint64_t line)
{
	const char *members = operand_list(arena, statement, 0);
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
		return arena_printf(
			arena, "%s touch%s more than %" PRIu64 " line%s of %" PRIu64 " bytes",
			*members ? members :
				   arena_printf(arena, "its %" PRIu64 " bytes", type->size),
			statement->operands.n == 1 ? "es" : "", statement->number,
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
