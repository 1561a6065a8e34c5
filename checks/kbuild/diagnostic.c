// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/diagnostic.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"

#define MAX_DETAIL 2000

struct message_reader {
	struct arena *arena;
	struct diagnostics found;
	struct diagnostic inlined_at; /* gcc says this before the message */
};

static const char *read_number(const char *text, unsigned int *number)
{
	char *end;

	if (!isdigit((unsigned char)*text))
		return NULL;
	*number = (unsigned int)strtoul(text, &end, 10);
	return end;
}

/* Reads "FILE:LINE" or "FILE:LINE:COLUMN", and returns what follows its last colon. */
static const char *read_place(struct arena *arena, const char *text, struct diagnostic *place)
{
	const char *colon = strchr(text, ':'), *rest, *after;

	if (!colon || colon == text || isspace((unsigned char)*text))
		return NULL;
	rest = read_number(colon + 1, &place->line);
	if (!rest)
		return NULL;
	after = *rest == ':' ? read_number(rest + 1, &place->column) : NULL;
	if (after)
		rest = after;
	place->file = path_normal(arena, arena_strndup(arena, text, (size_t)(colon - text)));
	return rest + (*rest == ':');
}

/* Returns the message, if @text starts with a level that matters. */
static const char *read_level(const char *text, bool *error)
{
	static const struct {
		const char *word;
		bool error;
	} levels[] = {
		{ "warning: ", false }, { "Warning: ", false }, { "error: ", true },
		{ "warn: ", false },	{ "Error: ", true },	{ "fatal error: ", true },
		{ "*** ", true },
	};

	text += strspn(text, " ");
	/* smatch names the function first: "x.c:3 demo_add() warn: ...". */
	if (str_starts(text + word_length(text), "() "))
		text += word_length(text) + strlen("() ");
	for (size_t i = 0; i < ARRAY_SIZE(levels); i++) {
		if (str_starts(text, levels[i].word)) {
			*error = levels[i].error;
			return text + strlen(levels[i].word);
		}
	}
	*error = true;
	return str_starts(text, "syntax error") || str_starts(text, "can't open file") ? text :
											 NULL;
}

static void move_to(struct diagnostic *diagnostic, const struct diagnostic *place)
{
	diagnostic->file = place->file;
	diagnostic->line = place->line;
	diagnostic->column = place->column;
}

static void add(struct message_reader *reader, struct diagnostic diagnostic)
{
	/* The assembler's lines are those of a temporary file. */
	if (diagnostic.file && (strchr("/{<", *diagnostic.file) || str_ends(diagnostic.file, ".s")))
		move_to(&diagnostic, &(struct diagnostic){ 0 });
	if (reader->inlined_at.file && diagnostic.file && str_ends(diagnostic.file, ".h"))
		move_to(&diagnostic, &reader->inlined_at);
	reader->inlined_at.file = NULL;
	vec_push(reader->arena, &reader->found, diagnostic);
}

static void continue_last(struct message_reader *reader, const struct diagnostic *place,
			  const char *text)
{
	struct diagnostic *last = &reader->found.at[reader->found.n - 1];

	if (str_starts(text, " note: in expansion of macro"))
		move_to(last, place);
	else if (str_starts(text, "    ") && (!last->detail || strlen(last->detail) < MAX_DETAIL))
		last->detail =
			arena_printf(reader->arena, "%s%s%s", last->detail ? last->detail : "",
				     last->detail ? "\n" : "", text + strlen("    "));
}

/* "cc1: fatal error: ...", with a program where the place would be. */
static void read_placeless(struct message_reader *reader, const char *line)
{
	const char *rest = line + strcspn(line, ": ");
	struct diagnostic diagnostic = { 0 };

	if (*rest != ':' || str_starts(line, "make"))
		return;
	diagnostic.message = read_level(rest + 1, &diagnostic.error);
	if (diagnostic.message && diagnostic.error)
		add(reader, diagnostic);
}

static void read_line(struct message_reader *reader, const char *line, bool *in_note)
{
	const char *doc = str_after(line, "Warning: "), *rest;
	struct diagnostic diagnostic = { 0 };

	if (str_starts(line, "    inlined from ") && strstr(line, " at ")) {
		read_place(reader->arena, strstr(line, " at ") + strlen(" at "),
			   &reader->inlined_at);
		return;
	}
	rest = read_place(reader->arena, doc ? doc : line, &diagnostic);
	if (!rest) {
		read_placeless(reader, line);
		return;
	}
	diagnostic.message = doc ? rest + strspn(rest, " ") : read_level(rest, &diagnostic.error);
	if (diagnostic.message) {
		add(reader, diagnostic);
		*in_note = false;
	} else if (str_starts(rest, " note: ") && !strstr(rest, " of macro ")) {
		/* The expansions after "previous definition is here" are those of that place. */
		*in_note = true;
	} else if (reader->found.n && !*in_note) {
		continue_last(reader, &diagnostic, rest);
	}
}

struct diagnostics diagnostics_parse(struct arena *arena, const char *output)
{
	struct strv lines = str_lines(arena, output);
	struct message_reader reader = { .arena = arena };
	bool in_note = false;

	vec_each(line, &lines)
		read_line(&reader, *line, &in_note);
	return reader.found;
}

bool diagnostic_has_place(const char *line)
{
	SCRATCH(scratch);

	return read_place(scratch, line, &(struct diagnostic){ 0 }) != NULL;
}

/* A line of source that a compiler quotes, or a message that the source dictates, as #error does. */
static bool is_from_source(struct arena *arena, const char *line, const char *next)
{
	const char *rest = read_place(arena, line, &(struct diagnostic){ 0 });

	if (rest)
		return !str_starts(rest, " fatal error: ") && !str_starts(rest, " Fatal error: ") &&
		       !str_starts(rest, " internal compiler error");
	/* gcc puts the line's number and a bar before it, and clang 14 only a caret below. */
	return isspace((unsigned char)*line) || strstr(line, " | ") ||
	       (next && strchr(next, '^') && !next[strspn(next, " \t~^")]);
}

const char *diagnostics_trouble(struct arena *arena, const char *output)
{
	static const char *const signs[] = {
		"No space left on device",
		"Disk quota exceeded",
		"File too large",
		"File size limit exceeded",
		"Read-only file system",
		"Input/output error",
		"Too many open files",
		"Resource temporarily unavailable",
		"Cannot allocate memory",
		"out of memory",
		"memory exhausted",
		"signal terminated program",
		"unable to execute command",
		"cannot execute",
		"error while loading shared libraries",
		"internal compiler error",
		"] Killed",
		"] Error 137",
	};
	struct strv lines = str_lines(arena, output);

	vec_each(line, &lines)
		for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
			if (strstr(*line, signs[i]) && !is_from_source(arena, line[0], line[1]))
				return *line;
	return NULL;
}

char *diagnostic_key(struct arena *arena, const char *message)
{
	struct buf key = { .arena = arena };

	for (const char *at = message; *at;) {
		size_t length = word_length(at);
		bool counted =
			str_starts(at, "__UNIQUE_ID") || str_starts(at, "__compiletime_assert");
		bool measured = isdigit((unsigned char)*at) && ((at > message && at[-1] == ':') ||
								str_starts(at + length, " byte"));

		if (counted || measured)
			buf_putc(&key, '#');
		else
			buf_add(&key, at, length ? length : 1);
		at += length ? length : 1;
	}
	return buf_str(&key);
}
