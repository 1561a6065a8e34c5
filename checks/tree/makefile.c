// SPDX-License-Identifier: GPL-2.0-only
#include "tree/makefile.h"

#include <fnmatch.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "tree/paths.h"
#include "tree/view.h"

#define BLANKS " \t=\\"
#define MAX_NESTING 3

/* With continued lines joined. */
static char *read_makefile(struct arena *arena, struct file_reader reader, const char *dir)
{
	const char *found = reader.read(arena, reader.context, path_join(arena, dir, "Kbuild"));
	char *text;

	if (!found)
		found = reader.read(arena, reader.context, path_join(arena, dir, "Makefile"));
	text = arena_strdup(arena, found ? found : "");
	for (char *at = text; (at = strstr(at, "\\\n"));)
		at[0] = at[1] = ' ';
	return text;
}

static const char *read_view(struct arena *arena, const void *view, const char *path)
{
	return view_read(arena, view, path);
}

struct file_reader view_reader(const struct view *view)
{
	return (struct file_reader){ read_view, view };
}

static char *makefile_text(struct arena *arena, const struct view *view, const char *dir)
{
	return read_makefile(arena, view_reader(view), dir);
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

/* The variable, such as "obj-$(CONFIG_X)", to which @line adds @object; or NULL. */
static const char *variable_for(struct arena *arena, const char *line, const char *object)
{
	struct strv words =
		strstr(line, object) ? str_split(arena, line, BLANKS ":+") : (struct strv){ 0 };

	return words.n && strv_has(&words, object) && *words.at[0] != '#' ? words.at[0] : NULL;
}

static bool add_options(struct arena *arena, const struct strv *lines, const char *object,
			unsigned int depth, struct strv *options)
{
	bool named = false;

	vec_each(line, lines) {
		const char *variable = variable_for(arena, *line, object), *option, *whole;

		if (!variable)
			continue;
		option = strstr(variable, "-$(CONFIG_");
		whole = composite_of(arena, variable);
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

/* An optional part, as in "foo-$(CONFIG_X) += x.o", needs the option of its module too. */
static void add_condition(struct buf *condition, const struct strv *lines, const char *object,
			  unsigned int depth)
{
	struct strv options = { 0 };
	const char *whole = NULL;

	if (add_options(condition->arena, lines, object, 0, &options) && options.n) {
		vec_each(option, &options)
			*option += strlen("CONFIG_");
		buf_printf(condition, " && (%s)", strv_join(condition->arena, &options, " || "));
	}
	vec_each(line, lines) {
		const char *variable = variable_for(condition->arena, *line, object);

		if (!whole && variable && strstr(variable, "-$(CONFIG_"))
			whole = composite_of(condition->arena, variable);
	}
	if (whole && depth < MAX_NESTING)
		add_condition(condition, lines, whole, depth + 1);
}

const char *makefile_condition(struct arena *arena, const struct view *view, const char *file)
{
	struct buf condition = { .arena = arena };
	const char *name = object_of(arena, file);

	buf_puts(&condition, "y");
	for (const char *dir = file; !str_eq(dir, ".");) {
		struct strv lines;

		dir = path_dir(arena, dir);
		lines = str_lines(arena, makefile_text(arena, view, dir));
		add_condition(&condition, &lines, name, 0);
		name = arena_printf(arena, "%s/", path_base(dir));
	}
	return buf_str(&condition);
}

char makefile_condition_value(const char *condition, const struct map *values)
{
	SCRATCH(scratch);
	struct strv groups = str_split(scratch, condition + strlen("y"), "&");
	char whole = 'y';

	vec_each(group, &groups) {
		struct strv options = str_split(scratch, *group, "(|) ");
		char best = options.n ? 'n' : 'y';

		vec_each(option, &options) {
			const char *value =
				map_get(values, arena_printf(scratch, "CONFIG_%s", *option));

			if (value && best != 'y')
				best = *value;
		}
		if (best != 'y' && whole != 'n')
			whole = best;
	}
	return whole;
}

/* The lines of the entry of @option, from the Kconfig file of @dir or of a folder above it. */
static const char *kconfig_entry(struct arena *arena, struct file_reader reader, const char *dir,
				 const char *option)
{
	const char *text = reader.read(arena, reader.context, path_join(arena, dir, "Kconfig"));
	const char *entry = text ? word_find(text, arena_printf(arena, "config %s", option)) : NULL;
	const char *end;

	if (text && !entry)
		entry = word_find(text, arena_printf(arena, "menuconfig %s", option));
	for (end = entry; end && *end && !(*end == '\n' && is_word_char(end[1]));)
		end++;
	if (entry)
		return arena_strndup(arena, entry, (size_t)(end - entry));
	if (str_eq(dir, "init"))
		return NULL;
	return kconfig_entry(arena, reader, str_eq(dir, ".") ? "init" : path_dir(arena, dir),
			     option);
}

static const char *object_entry(struct arena *arena, struct file_reader reader, const char *dir,
				const char *object, unsigned int depth)
{
	struct strv lines = str_lines(arena, read_makefile(arena, reader, dir));

	vec_each(line, &lines) {
		const char *variable = variable_for(arena, *line, object);
		const char *option = variable ? str_after(variable, "obj-$(CONFIG_") : NULL;
		const char *whole = variable ? composite_of(arena, variable) : NULL;

		if (option)
			return kconfig_entry(arena, reader, dir,
					     arena_strndup(arena, option, word_length(option)));
		if (variable && str_starts(variable, "obj-"))
			return str_eq(variable, "obj-m") ? "tristate" : "bool";
		if (whole && depth < MAX_NESTING && !str_eq(whole, object))
			return object_entry(arena, reader, dir, whole, depth + 1);
	}
	return NULL;
}

const char *makefile_entry(struct arena *arena, struct file_reader reader, const char *file)
{
	const char *entry = NULL;

	for (const char *dir = file; !entry && !str_eq(dir, ".");) {
		const char *name;

		dir = path_dir(arena, dir);
		name = str_eq(dir, ".") ? file : file + strlen(dir) + 1;
		entry = object_entry(arena, reader, dir,
				     arena_printf(arena, "%.*so", (int)strlen(name) - 1, name), 0);
	}
	return entry;
}

enum linkage makefile_linkage(struct file_reader reader, const char *file)
{
	SCRATCH(scratch);
	const char *entry = makefile_entry(scratch, reader, file);
	struct strv words = str_split(scratch, entry ? entry : "", " \t\r\n");

	vec_each(word, &words) {
		const char *type = str_starts(*word, "def_") ? *word + strlen("def_") : *word;

		if (str_eq(type, "tristate") || str_eq(type, "bool"))
			return *type == 't' ? LINKAGE_MODULAR : LINKAGE_BUILT_IN;
	}
	return LINKAGE_UNKNOWN;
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

/* The sources of the base that "regs_$(BITS).o" may stand for. A series' own are required anyway. */
static void add_matching(struct arena *arena, const struct view *view, const char *dir,
			 const char *object, struct strv *files)
{
	const char *pattern =
		arena_printf(arena, "%.*s*%.*s[cS]", (int)strcspn(object, "$"), object,
			     (int)strlen(strrchr(object, ')')) - 2, strrchr(object, ')') + 1);
	struct strv names = { 0 };

	fs_list(arena, path_join(arena, view->source->root, dir), &names, &(struct error){ "" });
	vec_each(name, &names)
		if (!fnmatch(pattern, *name, 0) && view_has(view, path_join(arena, dir, *name)))
			strv_push_unique(arena, files, path_join(arena, dir, *name));
}

static void add_reach(struct arena *arena, const struct view *view, const char *dir,
		      const char *line, unsigned int depth, struct strv *files)
{
	struct strv words =
		str_split(arena, arena_strndup(arena, line, strcspn(line, "#")), BLANKS ":+");

	makefile_line_sources(arena, view, dir, line, files);
	vec_each(word, &words) {
		const char *folder = path_normal(arena, path_join(arena, dir, *word));
		struct strv lines = { 0 };

		if (word > words.at && str_ends(*word, ".o") && strstr(*word, "$(") &&
		    strchr(*word, ')'))
			add_matching(arena, view, dir, *word, files);
		if (str_ends(*word, "/") && path_is_plain(*word) && path_below(folder, dir) &&
		    depth < MAX_NESTING)
			lines = str_lines(arena, makefile_text(arena, view, folder));
		vec_each(inner, &lines)
			add_reach(arena, view, folder, *inner, depth + 1, files);
	}
}

void makefile_line_reach(struct arena *arena, const struct view *view, const char *dir,
			 const char *line, struct strv *files)
{
	add_reach(arena, view, dir, line, 0, files);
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
