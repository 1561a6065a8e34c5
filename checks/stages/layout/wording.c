// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/wording.h"

#include <inttypes.h>

#include "base/str.h"

#define MAX_LISTED 16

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

const char *wording_breach(struct arena *arena, const struct statement *statement,
			   const struct type *type, const struct breach *breach, uint64_t line)
{
	return arena_printf(arena, "%s at %zu of %zu possible start%s",
			    what_happens(arena, statement, type, line), breach->starts.n,
			    breach->possible, breach->possible == 1 ? "" : "s");
}

static void add_place(struct buf *text, const struct named_place *named, uint64_t start,
		      uint64_t line)
{
	const struct span *bytes = &named->place.bytes;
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

const char *wording_evidence(struct arena *arena, const struct claim *claim,
			     const struct breach *breach, uint64_t line)
{
	struct buf text = { .arena = arena };

	buf_puts(&text, "broken when the object starts at byte ");
	for (size_t i = 0; i < breach->starts.n && i < MAX_LISTED; i++)
		buf_printf(&text, "%s%" PRIu64, i ? ", " : "", breach->starts.at[i]);
	if (breach->starts.n > MAX_LISTED)
		buf_printf(&text, " ... %" PRIu64, breach->starts.at[breach->starts.n - 1]);
	buf_puts(&text, " of a line");
	if (claim->places.n && breach->starts.n > 1)
		buf_printf(&text, "; at %" PRIu64, breach->starts.at[0]);
	buf_puts(&text, claim->places.n ? ":\n" : "\n");
	for (size_t i = 0; i < claim->places.n && i < MAX_LISTED; i++)
		add_place(&text, &claim->places.at[i], breach->starts.at[0], line);
	return buf_str(&text);
}
