// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/search.h"

#include <string.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/tree.h"
#include "base/word.h"
#include "types/object.h"

const char *search_read(struct arena *arena, const struct source_search *search, const char *path)
{
	const char *full = path_join(arena, search->root, path);

	return fs_is_file(full) ? fs_read(arena, full, NULL, NULL) : NULL;
}

/* Programs for the host have structs of the same names. */
static bool outside_kernel(const char *path)
{
	return str_starts_any(path, ".", "tools/", "scripts/", "Documentation/", "usr/") ||
	       str_is_any(path, "tools", "scripts", "Documentation", "usr");
}

static bool is_source(const char *path)
{
	return str_ends_any(path, ".c", ".h") && !outside_kernel(path);
}

static bool is_skipped(const char *path, bool folder)
{
	return folder ? outside_kernel(path) : !is_source(path);
}

static bool scan_tree(struct source_search *search, const struct source_query *query,
		      struct strv *paths, struct error *err)
{
	SCRATCH(arena);
	struct tree_list list = { 0 };

	if (!tree_scan(arena, search->root, is_skipped, &list, err))
		return false;
	vec_each(file, &list.files) {
		SCRATCH(scratch);
		const char *text = "";

		if (S_ISREG(file->mode))
			text = fs_read(scratch, path_join(scratch, search->root, file->path), NULL,
				       err);
		if (!text)
			return false;
		if (query->matches(text, query->context))
			strv_push(search->arena, paths, arena_strdup(search->arena, file->path));
	}
	return true;
}

static void add_touched(struct arena *arena, const struct source_search *search, struct strv *paths)
{
	for (size_t i = 0; search->touched && i < search->touched->n; i++)
		if (is_source(search->touched->at[i]))
			strv_push(arena, paths, arena_strdup(arena, search->touched->at[i]));
}

static const struct strv *search_base(struct source_search *search,
				      const struct source_query *query, struct error *err)
{
	struct strv *paths = arena_make(search->arena, struct strv);
	bool lasting = search->cache && search->base;
	struct hasher hasher;
	struct digest key;
	json_t *saved;

	hasher_init(&hasher, "tree search");
	hasher_str(&hasher, lasting ? search->base->hex : NULL);
	hasher_str(&hasher, query->name);
	key = hasher_finish(&hasher);
	saved = lasting ? cache_get_json(search->arena, search->cache, &key) : NULL;
	if (saved) {
		*paths = json_get_strv(search->arena, saved, "paths");
		return paths;
	}
	progress("layout: searching the tree for %s", query->name);
	if (!scan_tree(search, query, paths, err))
		return NULL;
	/* .root has the series applied. A file that it touches may match in the base, so list those. */
	add_touched(search->arena, search, paths);
	saved = json_keep(search->arena, json_pack("{s:o}", "paths", json_texts(paths)));
	if (lasting)
		cache_put_json(search->cache, &key, saved);
	return paths;
}

bool search_tree(struct arena *arena, struct source_search *search,
		 const struct source_query *query, struct strv *paths, struct error *err)
{
	const struct strv *known = map_get(&search->matches, query->name);

	known = known ? known : search_base(search, query, err);
	if (!known)
		return false;
	map_put(search->arena, &search->matches, query->name, known);
	strv_append(arena, paths, known);
	add_touched(arena, search, paths);
	strv_sort(paths);
	return true;
}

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

static bool add_if_defines(struct arena *arena, const struct source_search *search,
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

bool search_type(struct arena *arena, struct source_search *search, const struct type_name *wanted,
		 struct strv *files, struct error *err)
{
	struct source_query query = { arena_printf(arena, "%s %s", wanted->keyword, wanted->name),
				      defines, wanted };
	struct strv paths = { 0 };

	if (wanted->file && add_if_defines(arena, search, wanted, wanted->file, files))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(usual); i++)
		if (add_if_defines(arena, search, wanted, usual[i], files))
			return true;
	if (!search_tree(arena, search, &query, &paths, err))
		return false;
	vec_each(path, &paths)
		add_if_defines(arena, search, wanted, *path, files);
	return true;
}

struct strv search_includers(struct arena *arena, const struct source_search *search,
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
