// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/draw.h"

#include "base/json.h"
#include "base/word.h"
#include "stages/layout/footprint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define BAR_CELLS 16

struct drawing {
	struct buf *out;
	uint64_t line;
	uint64_t next_line; /* the first whose rule has not been drawn */
	int name_width;
	VEC(const json_t *) paths; /* items of "footprints" */
	struct map marks; /* by member: two characters for each path */
	struct map old_offsets; /* by member, if there is a snapshot to compare with */
	bool compares;
};

/* A member of a member, which a path touches. */
struct inner_row {
	const char *name;
	struct byte_span bytes;
};

static char mark_of(const json_t *member)
{
	if (str_eq(json_get_str(member, "when"), "rarely"))
		return '-';
	return (str_is_any(json_get_str(member, "written"), "always", "sometimes") ?
			"wW" :
			"rR")[json_is_true(json_object_get(member, "usual"))];
}

static void read_marks(struct drawing *drawing, const char *name, const json_t *footprints)
{
	struct arena *arena = drawing->out->arena;
	const json_t *item, *member;
	size_t i;

	json_array_foreach(footprints, i, item)
		if (str_eq(json_get_str(item, "struct"), name))
			vec_push(arena, &drawing->paths, item);
	for (size_t path = 0; path < drawing->paths.n; path++) {
		json_array_foreach(json_object_get(drawing->paths.at[path], "members"), i, member) {
			char *marks = map_get(&drawing->marks, json_get_str(member, "name"));

			marks = marks ? marks :
					arena_printf(arena, "%*s", 2 * (int)drawing->paths.n, "");
			marks[2 * path] = mark_of(member);
			marks[2 * path + 1] =
				str_eq(json_get_str(member, "when"), "always") ? '!' : ' ';
			map_put(arena, &drawing->marks, json_get_str(member, "name"), marks);
		}
	}
}

static void draw_marks(struct drawing *drawing, const char *name)
{
	const char *marks = name ? map_get(&drawing->marks, name) : NULL;

	for (size_t i = 0; i < drawing->paths.n; i++)
		buf_printf(drawing->out, " %.2s", marks ? marks + 2 * i : "  ");
}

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
	draw_marks(drawing, NULL);
	buf_printf(drawing->out, "  (%s)\n", what);
}

static void draw_change(struct drawing *drawing, const struct flat_member *field)
{
	const json_t *old = map_get(&drawing->old_offsets, field->member->name);
	uint64_t line = (uint64_t)json_integer_value(old) / drawing->line;

	if (drawing->compares && !old)
		buf_puts(drawing->out, "  <- new");
	else if (old && line != field->bytes.start / drawing->line)
		buf_printf(drawing->out, "  <- crossed from line %" PRIu64, line);
}

static int by_start(const void *left, const void *right)
{
	const struct inner_row *a = left, *b = right;

	if (a->bytes.start != b->bytes.start)
		return a->bytes.start < b->bytes.start ? -1 : 1;
	return strcmp(a->name, b->name);
}

static void draw_inner_rows(struct drawing *drawing, const struct type *type, const char *outer)
{
	struct arena *arena = drawing->out->arena;
	VEC(struct inner_row) rows = { 0 };
	struct map index = { 0 };
	struct place place;

	vec_each(entry, &drawing->marks.entries) {
		if (member_is_within(entry->key, outer) && !str_eq(entry->key, outer) &&
		    type_resolve(arena, &index, type, entry->key, &place, NULL))
			*vec_add(arena, &rows) = (struct inner_row){ entry->key, place.bytes };
	}
	if (rows.n)
		qsort(rows.at, rows.n, sizeof(*rows.at), by_start);
	vec_each(row, &rows) {
		start_row(drawing, row->bytes);
		buf_printf(drawing->out, "%7" PRIu64 "   %6" PRIu64 "  ", row->bytes.start,
			   row->bytes.end - row->bytes.start);
		draw_bar(drawing, row->bytes, '#');
		draw_marks(drawing, row->name);
		buf_printf(drawing->out, "    %s\n", str_printable(arena, row->name));
	}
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
	draw_marks(drawing, member->name);
	buf_printf(drawing->out, "  %-*s  %s", drawing->name_width,
		   str_printable(arena, member->name),
		   str_printable(arena, member_spelling(arena, member)));
	if (last > first)
		buf_printf(drawing->out, "  <- straddles lines %" PRIu64 "-%" PRIu64, first, last);
	draw_change(drawing, field);
	buf_putc(drawing->out, '\n');
}

static void draw_heading(struct buf *out, const struct resolved_type *resolved, uint64_t line)
{
	const struct type *type = resolved->type;
	struct byte_spans holes = type_holes(out->arena, type);

	buf_printf(out, "%s %s", type_keyword(type), str_printable(out->arena, type->name));
	if (type->file)
		buf_printf(out, " (%s:%u)",
			   str_printable(out->arena, resolved->file ? resolved->file : type->file),
			   type->line);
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
	buf_putc(out, '\n');
}

static const char *lines_text_of(struct arena *arena, const json_t *lines)
{
	return lines_text(
		arena, &(struct line_count){ (uint64_t)json_get_int(lines, "min"),
					     (uint64_t)json_get_int(lines, "max"),
					     json_number_value(json_object_get(lines, "mean")) });
}

static void draw_paths(struct drawing *drawing)
{
	struct arena *arena = drawing->out->arena;

	for (size_t i = 0; i < drawing->paths.n; i++) {
		const json_t *path = drawing->paths.at[i];

		buf_printf(drawing->out, "path %zu, %s: %s; usually %s%s\n", i + 1,
			   str_printable(arena, json_get_str(path, "path")),
			   lines_text_of(arena, json_object_get(path, "lines")),
			   lines_text_of(arena, json_object_get(path, "lines_usual")),
			   str_eq(json_get_str(path, "object"), "any") ?
				   "; of any object that it reaches" :
				   "");
	}
	if (drawing->paths.n)
		buf_puts(
			drawing->out,
			"R!, W!: always read or written; R, W: usually; r, w: sometimes; -: rarely, not counted\n");
	buf_printf(drawing->out, "\n offset     size%*s", drawing->paths.n ? BAR_CELLS + 4 : 0, "");
	for (size_t i = 0; i < drawing->paths.n; i++)
		buf_printf(drawing->out, "%s%zu", i ? "  " : " ", (i + 1) % 10);
	buf_putc(drawing->out, '\n');
}

static void draw_calls(struct drawing *drawing)
{
	struct arena *arena = drawing->out->arena;
	struct strv lines = { 0 };
	const json_t *call;
	size_t i;

	vec_each(path, &drawing->paths)
		json_array_foreach(json_object_get(*path, "not_followed"), i, call)
			strv_pushf(arena, &lines, "%s, from %s(): %s", json_get_str(call, "call"),
				   json_get_str(call, "in"), json_get_str(call, "why"));
	strv_sort(&lines);
	buf_puts(drawing->out, lines.n ? "\nNot followed:\n" : "");
	vec_each(line, &lines)
		buf_printf(drawing->out, "  %s\n", str_printable(arena, *line));
}

void draw_struct(struct buf *out, const struct resolved_type *resolved, uint64_t line,
		 const json_t *footprints, const json_t *before)
{
	struct flat_members fields = type_fields(out->arena, resolved->type);
	struct byte_spans holes = type_holes(out->arena, resolved->type);
	struct drawing drawing = { out, .line = line, .compares = json_is_object(before) };
	const json_t *old;
	uint64_t end = 0;
	size_t hole = 0, i;

	json_array_foreach(json_object_get(before, "members"), i, old)
		map_put(out->arena, &drawing.old_offsets, json_get_str(old, "name"),
			json_object_get(old, "offset"));
	read_marks(&drawing, resolved->type->name, footprints);
	draw_heading(out, resolved, line);
	draw_paths(&drawing);
	vec_each(field, &fields)
		drawing.name_width =
			MAX(drawing.name_width, (int)MIN(strlen(field->member->name), 32));
	vec_each(field, &fields) {
		while (hole < holes.n && holes.at[hole].end <= field->bytes.start)
			draw_gap(&drawing, holes.at[hole++], "hole");
		draw_field(&drawing, field);
		draw_inner_rows(&drawing, resolved->type, field->member->name);
		end = MAX(end, field->bytes.end);
	}
	if (end < resolved->type->size)
		draw_gap(&drawing, (struct byte_span){ end, resolved->type->size }, "padding");
	draw_calls(&drawing);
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
