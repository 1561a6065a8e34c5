// SPDX-License-Identifier: GPL-2.0-only
#include "report/picture.h"

#include <string.h>
#include <sys/param.h>

#include "base/word.h"
#include "report/markup.h"
#include "report/view.h"

/* In pixels. */
#define MARGIN 116
#define BYTE_WIDTH 16
#define ROW_HEIGHT 30
#define TEXT_HEIGHT 12
#define PATH_HEIGHT 12
#define LINE_GAP 5
#define GLYPH_WIDTH 7

/* In bytes. A longer cacheline takes several rows. */
#define ROW_BYTES 64
#define MAX_LINE_SIZE 1024
#define MAX_DRAWN 32768

#define MAX_PATH_NAME 16
#define ELLIPSIS "\xe2\x80\xa6"

static const char style[] =
	"<style>.struct{font:11.5px ui-monospace,'DejaVu Sans Mono',monospace;--paper:#fff;"
	"--ink:#1f2328;--dim:#59636e;--member:#e6eaef;--marked:#ffd970;--changed:#b3d9ff;"
	"--hole:#c93c37;--crossed:#e3d0ff;--read:#1a7f37;--write:#cf4a00}"
	"@media(prefers-color-scheme:dark){.struct{--paper:#0d1117;--ink:#e6edf3;--dim:#9ba6b2;"
	"--member:#2a313c;--marked:#775400;--changed:#1b4a82;--hole:#ff8a80;"
	"--crossed:#4a2f7a;--read:#56d364;--write:#ffa657}}"
	".struct text{fill:var(--ink);pointer-events:none}.struct .dim{fill:var(--dim)}"
	".struct .head{font-size:13px;font-weight:700}.struct .paper{fill:var(--paper)}"
	".struct .member{fill:var(--member)}.struct .changed{fill:var(--changed)}"
	".struct .crossed{fill:var(--crossed)}.struct .path{fill:var(--dim);font-size:9.5px}"
	".struct .read{fill:var(--read)}.struct .write{fill:var(--write)}"
	".struct .some{fill-opacity:.35}"
	".struct .marked{fill:var(--marked);stroke:var(--ink)}"
	".struct .hole{fill:none;stroke:var(--hole);stroke-dasharray:3 2}</style>\n";

/* In the order of drawing, so that in a union the member of most interest is on top. */
enum role { ROLE_HOLE, ROLE_MEMBER, ROLE_CROSSED, ROLE_CHANGED, ROLE_MARKED, ROLES };

static const char *const role_classes[] = { "hole", "member", "crossed", "changed", "marked" };

struct picture_box {
	const char *name;
	long start, end;
	enum role role;
	const char *remark; /* for its tooltip */
};

/* A path, and the "members" of its footprint on one side. */
struct picture_path {
	const char *name;
	const json_t *members;
};

struct picture_side {
	const char *title;
	long size, alignment;
	VEC(struct picture_box) boxes;
	VEC(struct picture_path) paths;
};

struct canvas {
	struct buf svg;
	long line_size, row_bytes, y;
	bool folded;
};

static long bounded(const json_t *object, const char *key)
{
	json_int_t value = json_get_int(object, key);

	return value < 0 ? 0 : value > INT32_MAX / 2 ? INT32_MAX / 2 : (long)value;
}

/* A contract may name a part of a member: "hw.state", "slots[3]". */
static bool is_marked(const struct strv *marked, const char *name)
{
	vec_each(path, marked)
		if (*name && member_is_within(*path, name))
			return true;
	return false;
}

static struct picture_box *add_box(struct arena *arena, struct picture_side *side,
				   const json_t *item, const char *name, enum role role)
{
	struct picture_box *box = vec_add(arena, &side->boxes);
	long start = bounded(item, "offset");

	*box = (struct picture_box){ name, start, start + bounded(item, "size"), role, "" };
	return box;
}

static void add_padding(struct arena *arena, struct picture_side *side)
{
	long end = 0;

	vec_each(box, &side->boxes)
		end = box->end > end ? box->end : end;
	if (end < side->size)
		*vec_add(arena, &side->boxes) =
			(struct picture_box){ "padding", end, side->size, ROLE_HOLE, "" };
}

static void add_paths(struct arena *arena, const json_t *entry, const json_t *footprints,
		      struct picture_side *side)
{
	const json_t *item;
	size_t i;

	json_array_foreach(footprints, i, item) {
		const json_t *before =
			str_eq(side->title, "before") ? json_object_get(item, "before") : NULL;

		if (str_eq(field(item, "struct"), field(entry, "struct")) &&
		    str_eq(field(item, "target"), field(entry, "target")))
			*vec_add(arena, &side->paths) =
				(struct picture_path){ field(item, "path"),
						       json_object_get(before ? before : item,
								       "members") };
	}
}

static struct picture_side read_side(struct arena *arena, const json_t *entry,
				     const json_t *footprints, const char *key,
				     const char *other_key)
{
	const json_t *own = json_object_get(entry, key), *other = json_object_get(entry, other_key);
	struct picture_side side = { key, bounded(own, "size"),
				     .alignment = bounded(own, "alignment") };
	struct strv marked = json_get_strv(arena, entry, "marked");
	long line = MAX(bounded(entry, "line_size"), 1);
	struct map twins = { 0 };
	const json_t *item;
	size_t i;

	if (!json_is_object(other))
		side.title = "layout";
	json_array_foreach(json_object_get(other, "members"), i, item)
		map_put(arena, &twins, field(item, "name"), item);
	json_array_foreach(json_object_get(own, "holes"), i, item)
		add_box(arena, &side, item, "hole", ROLE_HOLE);
	json_array_foreach(json_object_get(own, "members"), i, item) {
		struct picture_box *box =
			add_box(arena, &side, item, field(item, "name"), ROLE_MEMBER);
		const json_t *twin = map_get(&twins, box->name);

		if (twin && bounded(twin, "offset") / line != box->start / line) {
			box->role = ROLE_CROSSED;
			box->remark = arena_printf(arena, "; %s, in line %ld", other_key,
						   bounded(twin, "offset") / line);
		}
		if (is_marked(&marked, box->name))
			box->role = ROLE_MARKED;
		else if (json_is_object(other) &&
			 (!twin || bounded(twin, "size") != bounded(item, "size")))
			box->role = ROLE_CHANGED;
	}
	add_padding(arena, &side);
	add_paths(arena, entry, footprints, &side);
	return side;
}

/* @drop is how far below the middle of the row it goes. */
static void draw_text_at(struct canvas *canvas, long x, long drop, const char *class,
			 const char *words)
{
	buf_printf(&canvas->svg, "<text x=\"%ld\" y=\"%ld\" class=\"%s\">%s</text>\n", x,
		   canvas->y + ROW_HEIGHT / 2 + 3 + drop, class,
		   markup_escape(canvas->svg.arena, words));
}

static void draw_text(struct canvas *canvas, long x, const char *class, const char *words)
{
	draw_text_at(canvas, x, 0, class, words);
}

/* A label of more than @room characters takes two lines, split between words if it can be. */
static void draw_label(struct canvas *canvas, long x, size_t room, const char *class,
		       const char *label)
{
	struct arena *arena = canvas->svg.arena;
	size_t split = room;

	if (strlen(label) <= room) {
		draw_text(canvas, x, class, label);
		return;
	}
	while (split && !strchr("_ ", label[split - 1]))
		split--;
	if (split <= room / 2 && strlen(label + split) > room)
		split = room;
	draw_text_at(canvas, x, -TEXT_HEIGHT / 2, class, arena_strndup(arena, label, split));
	label += split;
	if (strlen(label) > room)
		label = arena_printf(arena, "%.*s" ELLIPSIS, (int)room - 1, label);
	draw_text_at(canvas, x, TEXT_HEIGHT / 2, class, label);
}

static void draw_box(struct canvas *canvas, long x, long width, enum role role, const char *label,
		     const char *tip)
{
	size_t room = (size_t)(width - 6) / GLYPH_WIDTH;

	buf_printf(&canvas->svg,
		   "<rect x=\"%ld\" y=\"%ld\" width=\"%ld\" height=\"%d\" rx=\"2\" class=\"%s\">"
		   "<title>%s</title></rect>\n",
		   x, canvas->y, width - 2, ROW_HEIGHT - 2, role_classes[role],
		   markup_escape(canvas->svg.arena, tip));
	if (room > 1)
		draw_label(canvas, x + 3, room, role == ROLE_HOLE ? "dim" : "name", label);
}

static void draw_touch(struct canvas *canvas, long x, long width, const char *class,
		       const char *tip)
{
	buf_printf(&canvas->svg,
		   "<rect x=\"%ld\" y=\"%ld\" width=\"%ld\" height=\"%d\" class=\"%s\">"
		   "<title>%s</title></rect>\n",
		   x, canvas->y + 1, width - 2, PATH_HEIGHT - 4, class,
		   markup_escape(canvas->svg.arena, tip));
}

/* A strip below the row that starts at byte @first, if @path touches it. */
static void draw_path(struct canvas *canvas, const struct picture_path *path, long first)
{
	struct arena *arena = canvas->svg.arena;
	const json_t *item;
	bool drawn = false;
	size_t i;

	json_array_foreach(path->members, i, item) {
		long start = MAX(bounded(item, "offset"), first);
		long end = MIN(bounded(item, "offset") + bounded(item, "size"),
			       first + canvas->row_bytes);
		bool writes = str_is_any(field(item, "written"), "always", "sometimes");

		if (start >= end || str_eq(field(item, "when"), "rarely"))
			continue;
		drawn = true;
		draw_touch(
			canvas, MARGIN + (start - first) * BYTE_WIDTH, (end - start) * BYTE_WIDTH,
			arena_printf(arena, "%s%s", writes ? "write" : "read",
				     json_is_true(json_object_get(item, "usual")) ? "" : " some"),
			arena_printf(arena, "%s %s %s %s", path->name, field(item, "when"),
				     writes ? "writes" : "reads", field(item, "name")));
	}
	if (!drawn)
		return;
	draw_text_at(canvas, 20, PATH_HEIGHT / 2 - ROW_HEIGHT / 2 - 1, "path",
		     arena_strndup(arena, path->name, MIN(strlen(path->name), MAX_PATH_NAME)));
	canvas->y += PATH_HEIGHT;
}

static void draw_row(struct canvas *canvas, const struct picture_side *side, long first)
{
	struct arena *arena = canvas->svg.arena;
	long last = first + canvas->row_bytes;

	for (enum role role = 0; role < ROLES; role++) {
		long covered = first;

		vec_each(box, &side->boxes) {
			long start = box->start > covered ? box->start : covered;
			long end = box->end < last ? box->end : last;

			if (box->role != role || start >= end)
				continue;
			covered = end;
			draw_box(canvas, MARGIN + (start - first) * BYTE_WIDTH,
				 (end - start) * BYTE_WIDTH, role,
				 arena_printf(arena, "%s%s", box->name,
					      start > box->start ? " (continued)" : ""),
				 arena_printf(arena, "%s: %ld bytes at %ld%s", box->name,
					      box->end - box->start, box->start, box->remark));
		}
	}
	canvas->y += ROW_HEIGHT;
	vec_each(path, &side->paths)
		draw_path(canvas, path, first);
}

static bool of_interest(const struct picture_side *side, long first, long last)
{
	vec_each(box, &side->boxes)
		if (box->role >= ROLE_CHANGED && box->start < last && box->end > first)
			return true;
	return false;
}

static void draw_fold(struct canvas *canvas, long first_line, long end_line)
{
	if (first_line >= end_line)
		return;
	draw_text(
		canvas, MARGIN, "dim",
		arena_printf(canvas->svg.arena, ELLIPSIS " %s not shown",
			     counted(canvas->svg.arena, (size_t)(end_line - first_line), "line")));
	canvas->y += ROW_HEIGHT;
	canvas->folded = true;
}

static void draw_side(struct canvas *canvas, const struct picture_side *side,
		      const struct picture_side *other, bool focus)
{
	struct arena *arena = canvas->svg.arena;
	long size = canvas->line_size, lines = (side->size + size - 1) / size, next = 0;

	draw_text(canvas, 8, "head",
		  arena_printf(arena, "%s: %ld bytes in %s, aligned to %ld%s", side->title,
			       side->size, counted(arena, (size_t)lines, "line"), side->alignment,
			       side->alignment && side->alignment < size ?
				       " (drawn from a line's start; it may begin inside one)" :
				       ""));
	canvas->y += ROW_HEIGHT;
	for (long line = 0; line < lines && line * size < MAX_DRAWN; line++) {
		long first = line * size;

		if (focus && !of_interest(side, first - size, first + 2 * size) &&
		    !of_interest(other, first - size, first + 2 * size))
			continue;
		draw_fold(canvas, next, line);
		next = line + 1;
		draw_text(canvas, 8, "dim", arena_printf(arena, "line %ld @%ld", line, first));
		for (long at = first; at < first + size && at < side->size; at += canvas->row_bytes)
			draw_row(canvas, side, at);
		canvas->y += LINE_GAP;
	}
	draw_fold(canvas, next, lines);
	canvas->y += LINE_GAP;
}

static void draw_legend(struct canvas *canvas, bool paths)
{
	static const char *const labels[] = { "hole", "member", "crossed into another line",
					      "added, removed or resized", "named by a contract" };
	static const char *const touches[][2] = { { "read", "a path usually reads it" },
						  { "read some", "sometimes" },
						  { "write", "a path usually writes it" },
						  { "write some", "sometimes" } };
	long x = MARGIN;

	draw_text(canvas, 8, "dim", "key");
	for (int role = ROLES - 1; role >= 0; role--) {
		long width = (long)strlen(labels[role]) * GLYPH_WIDTH + 12;

		draw_box(canvas, x, width, (enum role)role, labels[role], labels[role]);
		x += width + 8;
	}
	canvas->y += ROW_HEIGHT + LINE_GAP;
	x = MARGIN;
	for (size_t i = 0; paths && i < ARRAY_SIZE(touches); i++) {
		draw_touch(canvas, x, 2L * BYTE_WIDTH, touches[i][0], touches[i][1]);
		x += 2L * BYTE_WIDTH + 4;
		draw_text_at(canvas, x, PATH_HEIGHT / 2 - ROW_HEIGHT / 2, "dim", touches[i][1]);
		x += (long)strlen(touches[i][1]) * GLYPH_WIDTH + 16;
	}
	canvas->y += paths ? PATH_HEIGHT + LINE_GAP : 0;
}

bool picture_draw(struct buf *out, const json_t *entry, const json_t *footprints, bool focus)
{
	struct picture_side before = read_side(out->arena, entry, footprints, "before", "after");
	struct picture_side after = read_side(out->arena, entry, footprints, "after", "before");
	struct canvas canvas = { .svg.arena = out->arena, .y = LINE_GAP };
	const long width = MARGIN + ROW_BYTES * BYTE_WIDTH + 8;

	canvas.line_size = bounded(entry, "line_size");
	if (canvas.line_size < 8 || canvas.line_size > MAX_LINE_SIZE)
		return false;
	canvas.row_bytes = canvas.line_size < ROW_BYTES ? canvas.line_size : ROW_BYTES;
	focus &= of_interest(&before, 0, MAX_DRAWN) || of_interest(&after, 0, MAX_DRAWN);
	if (before.size)
		draw_side(&canvas, &before, &after, focus);
	if (after.size)
		draw_side(&canvas, &after, &before, focus);
	draw_legend(&canvas, after.paths.n);
	buf_printf(out,
		   "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"struct\" role=\"img\" "
		   "width=\"%ld\" height=\"%ld\" viewBox=\"0 0 %ld %ld\">\n",
		   width, canvas.y, width, canvas.y);
	markup_add(out, "<title>struct %s by cacheline</title>\n", field(entry, "struct"));
	buf_printf(out, "%s<rect class=\"paper\" width=\"%ld\" height=\"%ld\"/>\n%s</svg>\n", style,
		   width, canvas.y, buf_str(&canvas.svg));
	return focus && canvas.folded;
}
