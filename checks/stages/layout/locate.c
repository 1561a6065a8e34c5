// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/locate.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "types/object.h"

/* Looking here first spares the usual run a search of the tree. */
static const char *const usual[] = { "include/linux/perf_event.h",
				     "include/uapi/linux/perf_event.h",
				     "kernel/events/internal.h" };

static bool line_has(const char *text, const char *end, const char *word)
{
	const char *start = end;

	while (start > text && start[-1] != '\n')
		start--;
	return *start != '#' && memmem(start, (size_t)(end - start), word, strlen(word));
}

static bool defines(const char *text, const void *context)
{
	const struct type_name *wanted = context;
	bool alias = str_eq(wanted->keyword, "typedef");

	for (const char *at = text; (at = word_find(at, wanted->name));
	     at += strlen(wanted->name)) {
		const char *next = at + strlen(wanted->name);

		next += strspn(next, " \t\r\n");
		if (alias ? (*next == ';' || *next == '_') &&
				    (line_has(text, at, "}") || line_has(text, at, "typedef")) :
			    *next == '{' && line_has(text, at, wanted->keyword))
			return true;
	}
	return false;
}

static bool nominate(struct arena *arena, const struct source_search *search,
		     const struct type_name *wanted, const char *path, struct strv *files)
{
	SCRATCH(scratch);
	const char *text = NULL;

	if (!wanted->file || path_ends_in(path, wanted->file))
		text = search_read(scratch, search, path);
	if (!text || !defines(text, wanted))
		return false;
	strv_push(arena, files, path);
	return true;
}

bool locate_type(struct arena *arena, struct source_search *search, const struct type_name *wanted,
		 struct strv *files, struct error *err)
{
	struct source_query query = { arena_printf(arena, "%s %s", wanted->keyword, wanted->name),
				      defines, wanted };
	struct strv paths = { 0 };

	if (wanted->file && nominate(arena, search, wanted, wanted->file, files))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(usual); i++)
		if (nominate(arena, search, wanted, usual[i], files))
			return true;
	if (!search_tree(arena, search, &query, &paths, err))
		return false;
	vec_each(path, &paths)
		nominate(arena, search, wanted, *path, files);
	return true;
}

struct strv locate_includers(struct arena *arena, const struct source_search *search,
			     const char *header)
{
	const char *dir = path_dir(arena, header);
	const char *line = arena_printf(arena, "#include \"%s\"", path_base(header));
	struct strv names = { 0 }, files = { 0 };

	if (!fs_list(arena, path_join(arena, search->root, dir), &names, NULL))
		return files;
	vec_each(name, &names) {
		SCRATCH(scratch);
		const char *path = path_join(arena, dir, *name);
		const char *text = str_ends(path, ".c") ? search_read(scratch, search, path) : NULL;

		if (text && strstr(text, line))
			strv_push(arena, &files, path);
	}
	return files;
}
