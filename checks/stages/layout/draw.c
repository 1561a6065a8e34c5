// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/draw.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define BAR_CELLS 16

struct drawing {
	struct buf *out;
	uint64_t line;
	uint64_t next_line; /* the first whose rule has not been drawn */
	int name_width;
};

/* Where in its first line @bytes lie. */
static void draw_bar(struct drawing *drawing, struct byte_span bytes, char ink)
{
	uint64_t base = bytes.start / drawing->line * drawing->line;

	buf_putc(drawing->out, '|');
	for (uint64_t cell = 0; cell < BAR_CELLS; cell++) {
		uint64_t from = base + cell * drawing->line / BAR_CELLS;
		uint64_t to = MAX(from + 1, base + (cell + 1) * drawing->line / BAR_CELLS);

		buf_putc(drawing->out, MAX(from, bytes.start) < MIN(to, bytes.end) ? ink : ' ');
	}
	buf_putc(drawing->out, bytes.end > base + drawing->line ? '>' : '|');
}

static void start_row(struct drawing *drawing, struct byte_span bytes)
{
	uint64_t number = bytes.start / drawing->line;

	if (number < drawing->next_line)
		return;
	buf_printf(drawing->out, "--- line %" PRIu64 " (byte %" PRIu64 ") ---\n", number,
		   number * drawing->line);
	drawing->next_line = number + 1;
}

static void draw_gap(struct drawing *drawing, struct byte_span bytes, const char *what)
{
	start_row(drawing, bytes);
	buf_printf(drawing->out, "%7" PRIu64 "   %6" PRIu64 "  ", bytes.start,
		   bytes.end - bytes.start);
	draw_bar(drawing, bytes, '.');
	buf_printf(drawing->out, "  (%s)\n", what);
}

static void draw_field(struct drawing *drawing, const struct flat_member *field)
{
	struct arena *arena = drawing->out->arena;
	const struct member *member = field->member;
	uint64_t first = field->bytes.start / drawing->line;
	uint64_t last = member->type->size ? (field->bytes.end - 1) / drawing->line : first;

	start_row(drawing, field->bytes);
	buf_printf(drawing->out, "%7" PRIu64, field->bytes.start);
	if (member->bits)
		buf_printf(drawing->out, ":%" PRIu64 " %5" PRIu64 "b  ", field->bit_offset % 8,
			   member->bits);
	else
		buf_printf(drawing->out, "   %6" PRIu64 "  ", member->type->size);
	draw_bar(drawing, field->bytes, '#');
	buf_printf(drawing->out, "  %-*s  %s", drawing->name_width,
		   str_printable(arena, member->name),
		   str_printable(arena, member_spelling(arena, member)));
	if (last > first)
		buf_printf(drawing->out, "  <- straddles lines %" PRIu64 "-%" PRIu64, first, last);
	buf_putc(drawing->out, '\n');
}

static void draw_heading(struct buf *out, const struct resolved_type *resolved, uint64_t line)
{
	const struct type *type = resolved->type;
	struct byte_spans holes = type_holes(out->arena, type);

	buf_printf(out, "%s %s", type_keyword(type), str_printable(out->arena, type->name));
	if (type->file)
		buf_printf(out, " (%s:%u)", str_printable(out->arena, type->file), type->line);
	buf_printf(out,
		   "\nsize %" PRIu64 ", %" PRIu64 " in holes; %" PRIu64 "-byte lines: %" PRIu64
		   "\n",
		   type->size, spans_bytes(&holes), line, howmany(type->size, line));
	if (resolved->align)
		buf_printf(out, "alignment %" PRIu64 " (%s)", resolved->align,
			   resolved->align_from);
	else
		buf_printf(out, "alignment %s", resolved->align_from);
	if (resolved->align && resolved->align < line)
		buf_printf(out, ": this is 1 of %" PRIu64 " possible starts in a line",
			   line / resolved->align);
	buf_puts(out, "\n\n offset     size\n");
}

void draw_struct(struct buf *out, const struct resolved_type *resolved, uint64_t line)
{
	struct flat_members fields = type_fields(out->arena, resolved->type);
	struct byte_spans holes = type_holes(out->arena, resolved->type);
	struct drawing drawing = { out, .line = line };
	uint64_t end = 0;
	size_t hole = 0;

	draw_heading(out, resolved, line);
	vec_each(field, &fields)
		drawing.name_width =
			MAX(drawing.name_width, (int)MIN(strlen(field->member->name), 32));
	vec_each(field, &fields) {
		while (hole < holes.n && holes.at[hole].end <= field->bytes.start)
			draw_gap(&drawing, holes.at[hole++], "hole");
		draw_field(&drawing, field);
		end = MAX(end, field->bytes.end);
	}
	if (end < resolved->type->size)
		draw_gap(&drawing, (struct byte_span){ end, resolved->type->size }, "padding");
}

/* Members inside one aligned block share a line at every start. */
static void draft_groups(struct buf *out, const struct type *type, uint64_t block)
{
	struct flat_members fields = type_fields(out->arena, type);
	struct strv names = { 0 };
	uint64_t current = 0;

	for (size_t i = 0; i <= fields.n; i++) {
		const struct flat_member *field = i < fields.n ? &fields.at[i] : NULL;

		if (!field || field->bytes.start / block != current) {
			if (names.n > 1)
				buf_printf(out, "\t# same-line %s\n",
					   str_printable(out->arena,
							 strv_join(out->arena, &names, " ")));
			names = (struct strv){ 0 };
		}
		if (!field)
			return;
		current = field->bytes.start / block;
		if (field->member->type->size && (field->bytes.end - 1) / block == current)
			strv_push(out->arena, &names, field->member->name);
	}
}

void draw_contract(struct buf *out, const struct resolved_type *resolved, const char *file,
		   uint64_t line)
{
	const struct type *type = resolved->type;
	struct byte_spans holes = type_holes(out->arena, type);
	uint64_t block = MIN(MAX(resolved->align, 1), line);

	buf_printf(out, "%s %s", type_keyword(type), str_printable(out->arena, type->name));
	if (file)
		buf_printf(out, " in \"%s\"", str_printable(out->arena, file));
	buf_printf(out, " {\n\t# As it is now, with %" PRIu64 "-byte lines. ", line);
	buf_puts(out, "Give each statement a reason: because \"...\"\n");
	if (block == line)
		buf_puts(out, "\taligned line\n");
	else if (resolved->align)
		buf_printf(out, "\taligned %" PRIu64 "\n", resolved->align);
	buf_printf(out, "\tmax-size %" PRIu64 "\n", type->size);
	buf_printf(out, "\tmax-lines %" PRIu64 "\n", howmany(line - block + type->size, line));
	buf_printf(out, "\tmax-holes %" PRIu64 "\n", spans_bytes(&holes));
	buf_puts(out, "\t# Any groups below share a line at every start. Keep those that must.\n");
	draft_groups(out, type, block);
	buf_puts(out, "}\n");
}
