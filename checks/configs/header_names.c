// SPDX-License-Identifier: GPL-2.0-only
#include "configs/header_names.h"

#include <ctype.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "kbuild/symbol.h"

/* Stands for a change whose reach no name tells, such as an #include that has gone. */
#define ANY_NAME ""
#define QUOTED "#include \""

bool header_is_changed(const struct change *change)
{
	return change->old_path && path_is_public_header(change->old_path) &&
	       path_is_perf(change->old_path);
}

/* The members, enumerators or function pointers that @line declares. False if there are none. */
static bool add_declared(struct arena *arena, const char *line, struct strv *names)
{
	bool found = false;
	int depth = 0;

	for (const char *at = line; *at && !str_starts(at, "/*"); at++) {
		const char *name = NULL;

		if (str_starts(at, "(*") && !depth)
			name = arena_strndup(arena, at + 2, word_length(at + 2));
		else if (strchr(";,[:=(", *at) && !depth)
			name = word_before(arena, line, at);
		/* DECLARE_BITMAP(name, 8), or "name __aligned(8)". */
		if (name && *at == '(' && isupper((unsigned char)*name))
			name = arena_strndup(arena, at + 1, word_length(at + 1));
		else if (name && str_starts(name, "__") &&
			 word_before(arena, line, strstr(line, name)))
			strv_push_unique(arena, names,
					 word_before(arena, line, strstr(line, name)));
		depth += (*at == '(') - (*at == ')');
		if (!name || !*name || strchr("0123456789", *name))
			continue;
		strv_push_unique(arena, names, name);
		found = true;
	}
	return found;
}

static bool is_comment(const char *line)
{
	line += strspn(line, " \t");
	return !*line || str_starts_any(line, "/*", "*/", "* ", "//") || str_eq(line, "*");
}

/* A function or macro is known by its own name, and a struct or enum by what is in it. */
static void add_line_names(struct arena *arena, const struct strv *lines, unsigned int number,
			   struct strv *names)
{
	const char *holder = symbol_at(arena, lines, number);
	size_t head = number - 1;

	while (head && strchr(" \t{}", *lines->at[head]))
		head--;
	while (head && *lines->at[head] == '#' &&
	       !word_find(lines->at[head], holder ? holder : "define"))
		head--;
	if (holder && (head == number - 1 || strpbrk(lines->at[head], "(#")))
		strv_push_unique(arena, names, holder);
	else
		while (number > head && !add_declared(arena, lines->at[number - 1], names))
			number--;
}

static void add_range_names(struct arena *arena, const char *blob, unsigned int first,
			    unsigned int count, bool removed, struct strv *names)
{
	const char *text = blob ? fs_read(arena, blob, NULL, NULL) : NULL;
	struct strv lines = str_lines(arena, text ? text : "");
	int open = 0;

	for (unsigned int number = first; number && number < first + count && number <= lines.n;
	     number++) {
		const char *line = lines.at[number - 1];
		bool directive = *line == '#' && !word_find(line, "define");

		open += str_starts(line, "#if") - str_starts(line, "#endif");
		if (directive && removed)
			strv_push_unique(arena, names, ANY_NAME);
		else if (!directive && !is_comment(line))
			add_line_names(arena, &lines, number, names);
	}
	/* A new #if around old lines. */
	if (open)
		strv_push_unique(arena, names, ANY_NAME);
}

static bool uses_any(const char *text, const struct strv *names)
{
	vec_each(name, names)
		if (text && (str_eq(*name, ANY_NAME) || word_find(text, *name)))
			return true;
	return false;
}

/* With the headers that it includes by a quoted name. */
static const char *text_of(struct arena *arena, const struct view *view, const char *file)
{
	const char *text = view_read(arena, view, file);
	struct buf all = { .arena = arena };

	buf_puts(&all, text ? text : "");
	for (const char *at = text; at && (at = strstr(at, QUOTED));) {
		const char *header;

		at += strlen(QUOTED);
		header = path_join(arena, path_dir(arena, file),
				   arena_strndup(arena, at, strcspn(at, "\"\n")));
		header = path_normal(arena, header);
		header = tree_path_is_safe(header) ? view_read(arena, view, header) : NULL;
		buf_puts(&all, header ? header : "");
	}
	return buf_str(&all);
}

/* Each header that is changed, with its names. */
static struct map changed_names(struct arena *arena, const struct series_scope *scope)
{
	struct map headers = { 0 };

	for (unsigned int step = 1; step <= scope->tip; step++) {
		vec_each(change, scope_changes(scope, step)) {
			struct strv *names;

			if (!header_is_changed(change))
				continue;
			if (!map_has(&headers, change->old_path))
				map_put(arena, &headers, change->old_path,
					arena_make(arena, struct strv));
			names = map_get(&headers, change->old_path);
			if (!str_eq(change->old_path, change->path))
				strv_push_unique(arena, names, ANY_NAME);
			vec_each(range, &change->lines) {
				add_range_names(arena, change->old_blob, range->old_first,
						range->old_count, true, names);
				add_range_names(arena, change->blob, range->first, range->count,
						false, names);
			}
		}
	}
	return headers;
}

/* One architecture's header reaches its own code, and drivers that any may build. */
static bool can_reach(struct arena *arena, const char *header, const char *file)
{
	struct strv parts = str_split(arena, header, "/");

	return !str_eq(parts.at[0], "arch") || !path_is_other_arch(file, parts.at[1]);
}

bool header_users_find(struct arena *arena, struct cache *cache, const struct series_scope *scope,
		       struct header_users *users, struct error *err)
{
	static const char *const sources[] = { "*.c", NULL };
	struct map headers = changed_names(arena, scope);
	struct view tip = scope_view(scope, scope->tip);
	struct strv files;

	if (!headers.entries.n)
		return true;
	if (!view_search(arena, cache, &tip,
			 "^#\\s*include\\s*<\\w+/(perf_|perf/|hw_breakpoint)|struct perf_event\\b",
			 sources, &files, err))
		return false;
	vec_each(file, &scope->source->list.files)
		if ((strstr(file->path, "/events/") || strstr(file->path, "/perf")) &&
		    path_is_perf(file->path))
			strv_push(arena, &files, file->path);
	strv_sort(&files);
	vec_each(file, &files) {
		SCRATCH(scratch);
		const char *text = path_kind(*file) == PATH_C && !strv_has(&scope->touched, *file) ?
					   text_of(scratch, &tip, *file) :
					   NULL;

		vec_each(header, &headers.entries) {
			if (can_reach(scratch, header->key, *file) &&
			    uses_any(text, header->value)) {
				*vec_add(arena, users) = (struct header_user){ *file, header->key };
				break;
			}
		}
	}
	return true;
}
