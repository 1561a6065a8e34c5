// SPDX-License-Identifier: GPL-2.0-only
#include "series/diff.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/tree.h"

#define MAX_LINE_NUMBER 100000000
/* Longer lines are not headers; they are only ever quoted. */
#define MAX_HEADER (4 * (size_t)PATH_MAX)

struct diff_parser {
	struct arena *arena;
	const char *at, *end; /* the start of the line in hand */
	int strip;
	struct patch *patch;
};

static const char *line_end(const struct diff_parser *parser)
{
	const char *newline = memchr(parser->at, '\n', (size_t)(parser->end - parser->at));

	return newline ? newline : parser->end;
}

static void advance(struct diff_parser *parser)
{
	const char *end = line_end(parser);

	parser->at = end + (end < parser->end);
}

static bool looking_at(const struct diff_parser *parser, const char *prefix)
{
	size_t length = strlen(prefix);

	return (size_t)(parser->end - parser->at) >= length &&
	       memcmp(parser->at, prefix, length) == 0;
}

static char *line_text(const struct diff_parser *parser)
{
	size_t length = (size_t)(line_end(parser) - parser->at);

	return arena_strndup(parser->arena, parser->at, length < MAX_HEADER ? length : MAX_HEADER);
}

/* If the line starts with @prefix, passes it and returns the rest. */
static const char *take(struct diff_parser *parser, const char *prefix)
{
	const char *line = looking_at(parser, prefix) ? line_text(parser) : NULL;

	if (line)
		advance(parser);
	return line ? line + strlen(prefix) : NULL;
}

static bool at_plain_header(const struct diff_parser *parser)
{
	struct diff_parser ahead = *parser;

	if (!looking_at(parser, "--- "))
		return false;
	advance(&ahead);
	if (!looking_at(&ahead, "+++ "))
		return false;
	advance(&ahead);
	return ahead.at == ahead.end || looking_at(&ahead, "@@ ");
}

static bool at_header(const struct diff_parser *parser)
{
	return looking_at(parser, "diff --git ") || at_plain_header(parser);
}

static void set_damage(struct diff_parser *parser, const struct patch_file *file, const char *why,
		       bool by_mailer)
{
	struct patch_damage *damage = &parser->patch->damage;

	if (!damage->why)
		*damage = (struct patch_damage){
			.why = why,
			.path = file ? diff_file_path(file) : NULL,
			.line = parser->at < parser->end ? line_text(parser) : NULL,
			.hunk = file ? (unsigned int)file->hunks.n : 0,
			.by_mailer = by_mailer,
		};
}

static bool read_number(const char **text, unsigned int *number)
{
	unsigned long value;
	char *end;

	if (!isdigit((unsigned char)**text))
		return false;
	value = strtoul(*text, &end, 10);
	*text = end;
	*number = (unsigned int)value;
	return value <= MAX_LINE_NUMBER;
}

static bool read_range(const char **text, const char *before, unsigned int *start,
		       unsigned int *count)
{
	*count = 1;
	*text = str_after(*text, before);
	if (!*text || !read_number(text, start))
		return false;
	if (**text != ',')
		return true;
	++*text;
	return read_number(text, count);
}

static bool at_signature(const struct diff_parser *parser)
{
	return looking_at(parser, "-- \n") || looking_at(parser, "--\n");
}

static void read_hunk_lines(struct diff_parser *parser, const struct patch_file *file,
			    unsigned int old, unsigned int new)
{
	for (; old || new; advance(parser)) {
		char kind = parser->at < parser->end ? *parser->at : '\0';
		bool context = kind == ' ' || kind == '\n';

		if (parser->at == parser->end) {
			set_damage(parser, file, "it is cut short", false);
			return;
		}
		if (kind == '\\')
			continue;
		if (!context && kind != '+' && kind != '-' && kind != '@' && !at_header(parser)) {
			set_damage(parser, file, "a line does not start with a space, '+' or '-'",
				   true);
			return;
		}
		if (!(context ? old && new : kind == '-' ? old : kind == '+' && new)) {
			set_damage(parser, file, "its lines do not add up to its '@@' line", false);
			return;
		}
		old -= kind != '+';
		new -= kind != '-';
	}
	if (looking_at(parser, "\\ "))
		advance(parser);
}

/* git would drop such lines without a word, and we would check less than was sent. */
static bool at_stray_change(const struct diff_parser *parser)
{
	return looking_at(parser, "+") ||
	       (looking_at(parser, "-") && !looking_at(parser, "--") && !at_signature(parser));
}

static void read_hunks(struct diff_parser *parser, struct patch_file *file)
{
	while (!parser->patch->damage.why && looking_at(parser, "@@ ")) {
		struct hunk *hunk = vec_add(parser->arena, &file->hunks);
		const char *start = parser->at, *header = line_text(parser);

		if (read_range(&header, "@@ -", &hunk->old_start, &hunk->old_count) &&
		    read_range(&header, " +", &hunk->new_start, &hunk->new_count) &&
		    str_starts(header, " @@")) {
			advance(parser);
			read_hunk_lines(parser, file, hunk->old_count, hunk->new_count);
		} else {
			set_damage(parser, file, "its '@@' line is malformed", false);
		}
		hunk->size = (size_t)(parser->at - start);
		hunk->text = arena_strndup(parser->arena, start, hunk->size);
		if (at_stray_change(parser))
			set_damage(parser, file, "it has more lines than its '@@' line says",
				   false);
	}
}

static void read_literal(struct diff_parser *parser, struct patch_file *file)
{
	const char *start = parser->at;

	while (looking_at(parser, "literal ") || looking_at(parser, "delta ")) {
		do
			advance(parser);
		while (parser->at < parser->end && isalpha((unsigned char)*parser->at) &&
		       !at_header(parser));
		take(parser, "\n");
	}
	file->literal = arena_printf(parser->arena, "%.*s\n", (int)(parser->at - start), start);
}

/* The lines between "diff --git" and the first hunk. */
struct git_header {
	const char *old_mode, *new_mode, *created, *deleted, *renamed_from, *renamed_to;
	const char *copied_from, *copied_to, *index, *minus, *plus, *ignored;
};

static bool take_header_line(struct diff_parser *parser, struct git_header *header)
{
	const struct {
		const char *prefix, **value;
	} lines[] = {
		{ "old mode ", &header->old_mode },
		{ "new mode ", &header->new_mode },
		{ "new file mode ", &header->created },
		{ "deleted file mode ", &header->deleted },
		{ "rename from ", &header->renamed_from },
		{ "rename to ", &header->renamed_to },
		{ "copy from ", &header->copied_from },
		{ "copy to ", &header->copied_to },
		{ "similarity index ", &header->ignored },
		{ "dissimilarity index ", &header->ignored },
		{ "index ", &header->index },
		{ "--- ", &header->minus },
		{ "+++ ", &header->plus },
	};

	for (size_t i = 0; !header->plus && i < ARRAY_SIZE(lines); i++) {
		if (looking_at(parser, lines[i].prefix)) {
			*lines[i].value = take(parser, lines[i].prefix);
			return true;
		}
	}
	return false;
}

static mode_t read_mode(struct diff_parser *parser, const struct patch_file *file, const char *text)
{
	unsigned long mode = text ? strtoul(text, NULL, 8) : 0;

	if (!text || mode == MODE_LINK)
		return (mode_t)mode;
	if ((mode & ~0777UL) != (MODE_FILE & ~0777U))
		set_damage(parser, file, "its mode is not that of a file or a symlink", false);
	return mode & 0100 ? MODE_PROGRAM : MODE_FILE;
}

static void name_git_file(struct diff_parser *parser, const char *names,
			  const struct git_header *header, struct patch_file *file)
{
	const char *from = header->copied_from ? header->copied_from : header->renamed_from;
	const char *to = header->copied_to ? header->copied_to : header->renamed_to;

	if (from && to) {
		file->old_path = diff_read_name(parser->arena, from);
		file->new_path = diff_read_name(parser->arena, to);
		file->copy = header->copied_from != NULL;
		return;
	}
	if (header->minus && header->plus) {
		file->old_path = diff_read_name(parser->arena, header->minus);
		file->new_path = diff_read_name(parser->arena, header->plus);
	} else if (!diff_split_names(parser->arena, names, &file->old_path, &file->new_path)) {
		return;
	}
	diff_strip_names(&file->old_path, &file->new_path, parser->strip);
	if (header->created)
		file->old_path = NULL;
	else if (header->deleted)
		file->new_path = NULL;
}

static void read_git_file(struct diff_parser *parser, struct patch_file *file)
{
	const char *names = take(parser, "diff --git ");
	struct git_header header = { 0 };

	while (take_header_line(parser, &header))
		continue;
	name_git_file(parser, names, &header, file);
	file->old_mode = read_mode(parser, file, header.deleted ? header.deleted : header.old_mode);
	file->new_mode = read_mode(parser, file, header.created ? header.created : header.new_mode);
	file->index = header.index;
	file->binary = looking_at(parser, "GIT binary patch") || looking_at(parser, "Binary files");
	if (take(parser, "GIT binary patch"))
		read_literal(parser, file);
	else if (file->binary)
		set_damage(parser, file, "it lacks the binary data ('git diff --binary' adds it)",
			   false);
	else
		read_hunks(parser, file);
	if (!file->binary && !file->hunks.n && (header.minus || header.index) && !header.created &&
	    !header.deleted)
		set_damage(parser, file, "it is cut short", false);
	else if (!file->binary && !file->hunks.n && !file->old_mode && !file->new_mode &&
		 str_eq(file->old_path, file->new_path))
		set_damage(parser, file, "its 'diff --git' line leads to nothing", true);
}

static bool is_epoch(const char *header)
{
	return strstr(header, "1970-01-01 ") || strstr(header, "1969-12-31 ");
}

static void read_plain_file(struct diff_parser *parser, struct patch_file *file)
{
	const char *minus = take(parser, "--- "), *plus = take(parser, "+++ ");

	file->old_path = diff_read_name(parser->arena, minus);
	file->new_path = diff_read_name(parser->arena, plus);
	diff_strip_names(&file->old_path, &file->new_path, parser->strip);
	/* A plain diff cannot rename: "a.c.orig" and "a.c", or "a.c" and "a.c.new", are one file. */
	if (file->old_path && file->new_path) {
		if (str_starts(file->new_path, file->old_path))
			file->new_path = file->old_path;
		file->old_path = file->new_path;
	}
	read_hunks(parser, file);
	if (!file->hunks.n)
		set_damage(parser, file, "it is cut short", false);
	else if (file->new_path && !file->hunks.at[0].old_start && file->hunks.n == 1 &&
		 (is_epoch(minus) || !strchr(minus, '\t')))
		file->old_path = NULL;
	else if (file->old_path && !file->hunks.at[0].new_start && is_epoch(plus))
		file->new_path = NULL;
}

static bool check_path(const char *path, struct error *err)
{
	if (!path || (strlen(path) < PATH_MAX / 2 && tree_path_is_safe(path)))
		return true;
	return error_set(err,
			 "refusing the path '%.200s': it must lie inside the kernel tree, and be "
			 "relative to its top, without '..' or '.git'",
			 path);
}

static bool read_file(struct diff_parser *parser, struct error *err)
{
	struct patch_file file = { 0 };

	if (looking_at(parser, "diff --git "))
		read_git_file(parser, &file);
	else
		read_plain_file(parser, &file);
	if (!diff_file_path(&file)) {
		set_damage(parser, NULL, "a file's name is missing", true);
		return true;
	}
	if (!file.old_path && !file.new_mode)
		file.new_mode = MODE_FILE;
	if (!file.new_path && !file.old_mode)
		file.old_mode = MODE_FILE;
	vec_push(parser->arena, &parser->patch->files, file);
	if (parser->patch->files.n > SERIES_MAX_FILES)
		return error_set(err, "it changes more than %d files, which is the limit",
				 SERIES_MAX_FILES);
	return check_path(file.old_path, err) && check_path(file.new_path, err);
}

char *diff_strip_cr(struct arena *arena, const char *text, size_t *size)
{
	char *plain = arena_alloc(arena, *size + 1);
	size_t length = 0;

	for (size_t i = 0; i < *size; i++)
		if (text[i] != '\r' || (i + 1 < *size && text[i + 1] != '\n'))
			plain[length++] = text[i];
	*size = length;
	return plain;
}

bool diff_parse(struct arena *arena, const char *text, size_t size, int strip, struct patch *patch,
		struct error *err)
{
	struct diff_parser parser = { arena, text, text + size, strip, patch };
	const char *after_last;
	char *copy;

	while (parser.at < parser.end && !at_header(&parser))
		advance(&parser);
	size = (size_t)(parser.end - parser.at);
	/* A CR on a header is the mailer's; one on the lines alone is the file's own. */
	if (size && line_end(&parser)[-1] == '\r')
		text = diff_strip_cr(arena, parser.at, &size);
	else
		text = parser.at;
	/* Editors and web pages drop the last newline. */
	copy = memcpy(arena_alloc(arena, size + 2), text, size);
	if (size && copy[size - 1] != '\n')
		copy[size++] = '\n';
	patch->diff = after_last = parser.at = copy;
	parser.end = copy + size;

	while (parser.at < parser.end && !patch->damage.why) {
		if (at_header(&parser)) {
			if (!read_file(&parser, err))
				return false;
			after_last = parser.at;
		} else if (looking_at(&parser, "@@ -")) {
			set_damage(&parser, &patch->files.at[patch->files.n - 1],
				   "other text comes between its hunks", true);
		} else {
			advance(&parser);
		}
	}
	patch->diff_size = (size_t)((patch->damage.why ? parser.end : after_last) - patch->diff);
	copy[patch->diff_size] = '\0';
	return true;
}
