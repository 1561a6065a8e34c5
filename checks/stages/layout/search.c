// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/search.h"

#include <string.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/tree.h"
#include "base/word.h"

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

static bool walk(struct source_search *search, const struct source_query *query, struct strv *paths,
		 struct error *err)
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

static const struct strv *answer(struct source_search *search, const struct source_query *query,
				 struct error *err)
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
	if (!walk(search, query, paths, err))
		return NULL;
	/* What this series touches may match in the base, which the next series must know. */
	add_touched(search->arena, search, paths);
	saved = json_keep(search->arena, json_pack("{s:o}", "paths", json_texts(paths)));
	if (lasting)
		cache_put_json(search->cache, &key, saved);
	return paths;
}

bool search_tree(struct arena *arena, struct source_search *search,
		 const struct source_query *query, struct strv *paths, struct error *err)
{
	const struct strv *known = map_get(&search->answers, query->name);

	known = known ? known : answer(search, query, err);
	if (!known)
		return false;
	map_put(search->arena, &search->answers, query->name, known);
	strv_append(arena, paths, known);
	add_touched(arena, search, paths);
	strv_sort(paths);
	return true;
}
