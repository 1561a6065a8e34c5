// SPDX-License-Identifier: GPL-2.0-only
#include "tree/makefile.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "tree/paths.h"

#define BLANKS " \t=\\"
#define MAX_NESTING 3

/* With continued lines joined. */
static char *makefile_text(struct arena *arena, const struct view *view, const char *dir)
{
	char *text = view_read(arena, view, path_join(arena, dir, "Kbuild"));

	if (!text)
		text = view_read(arena, view, path_join(arena, dir, "Makefile"));
	for (char *at = text; at && (at = strstr(at, "\\\n"));)
		at[0] = at[1] = ' ';
	return text ? text : arena_strdup(arena, "");
}

static const char *object_of(struct arena *arena, const char *file)
{
	const char *name = path_base(file);

	return arena_printf(arena, "%.*so", (int)strlen(name) - 1, name);
}

bool makefile_names(const struct view *view, const char *file)
{
	SCRATCH(scratch);
	const char *object = object_of(scratch, file), *dir = file;

	while (!str_eq(dir = path_dir(scratch, dir), ".")) {
		struct strv words =
			str_split(scratch, makefile_text(scratch, view, dir), BLANKS "\n/");

		if (strv_has(&words, object))
			return true;
	}
	return false;
}

/* "foo.o" for a line that lists its parts: foo-y, foo-objs or foo-$(CONFIG_BAR). Else NULL. */
static const char *composite_of(struct arena *arena, const char *variable)
{
	const char *end = strstr(variable, "-$(");

	if (!end)
		end = strrchr(variable, '-');
	if (!end || str_starts(variable, "obj-") || str_starts(variable, "lib-"))
		return NULL;
	return arena_printf(arena, "%.*s.o", (int)(end - variable), variable);
}

static bool add_options(struct arena *arena, const struct strv *lines, const char *object,
			unsigned int depth, struct strv *options)
{
	bool named = false;

	vec_each(line, lines) {
		struct strv words = strstr(*line, object) ? str_split(arena, *line, BLANKS ":+") :
							    (struct strv){ 0 };
		const char *option, *whole;

		if (!words.n || !strv_has(&words, object))
			continue;
		option = strstr(words.at[0], "-$(CONFIG_");
		whole = composite_of(arena, words.at[0]);
		named = true;
		if (option)
			strv_push(arena, options,
				  arena_strndup(arena, option + 3, word_length(option + 3)));
		else if (!whole || depth == MAX_NESTING ||
			 (!str_eq(whole, object) &&
			  !add_options(arena, lines, whole, depth + 1, options)))
			return false;
	}
	return named;
}

struct strv makefile_options(struct arena *arena, const struct view *view, const char *file)
{
	struct strv lines = str_lines(arena, makefile_text(arena, view, path_dir(arena, file)));
	struct strv options = { 0 };

	return add_options(arena, &lines, object_of(arena, file), 0, &options) ? options :
										 (struct strv){ 0 };
}

/* NULL if the object is made of other objects, or of something that is not C or assembly. */
static const char *source_of(struct arena *arena, const struct view *view, const char *dir,
			     const char *stem)
{
	const char *base = path_normal(arena, path_join(arena, dir, stem)), *text;
	const char *c = arena_printf(arena, "%s.c", base),
		   *assembly = arena_printf(arena, "%s.S", base);

	if (view_has(view, c) || view_has(view, assembly))
		return view_has(view, c) ? c : assembly;
	text = makefile_text(arena, view, dir);
	if (strchr(path_base(stem), '.') || view_has(view, arena_printf(arena, "%s.rs", base)) ||
	    view_has(view, arena_printf(arena, "%s_shipped", c)) || strstr(text, "$(obj)/") ||
	    strstr(text, arena_printf(arena, "%s-", stem)))
		return NULL;
	return c;
}

void makefile_line_sources(struct arena *arena, const struct view *view, const char *dir,
			   const char *line, struct strv *files)
{
	struct strv words =
		str_split(arena, arena_strndup(arena, line, strcspn(line, "#")), BLANKS ":+");

	vec_each(word, &words) {
		const char *object = str_after(*word, "CFLAGS_REMOVE_"), *source;

		if (!object)
			object = str_starts(*word, "CFLAGS_") ? *word + strlen("CFLAGS_") : *word;
		if (!str_ends(object, ".o") || !path_is_plain(object))
			continue;
		source = source_of(arena, view, dir,
				   arena_strndup(arena, object, strlen(object) - 2));
		if (source && !str_starts(source, ".."))
			strv_push_unique(arena, files, source);
	}
}

void makefile_option_sources(struct arena *arena, const struct view *view, const char *dir,
			     const char *option, struct strv *files)
{
	struct strv lines = str_lines(arena, option ? makefile_text(arena, view, dir) : "");

	vec_each(line, &lines)
		if (word_find(*line, option))
			makefile_line_sources(arena, view, dir, *line, files);
}

const char *kconfig_option_at(struct arena *arena, const struct strv *lines, size_t line)
{
	while (line && *lines->at[line - 1] && !is_word_char(*lines->at[line - 1]))
		line--;
	if (line) {
		struct strv words = str_split(arena, lines->at[line - 1], " \t");

		if (words.n == 2 && str_ends(words.at[0], "config"))
			return arena_printf(arena, "CONFIG_%s", words.at[1]);
	}
	return NULL;
}
