// SPDX-License-Identifier: GPL-2.0-only
#include "tree/view.h"

#include <fnmatch.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/str.h"
#include "tree/base_files.h"

static int compare_path(const void *path, const void *file)
{
	return strcmp(path, (*(const struct overlay_file *const *)file)->path);
}

const struct overlay_file *overlay_find(const struct overlay *overlay, const char *path)
{
	const struct overlay_file *const *found;

	if (!overlay->files.n)
		return NULL;
	found = bsearch(path, overlay->files.at, overlay->files.n, sizeof(void *), compare_path);
	return found ? *found : NULL;
}

static int compare_files(const void *left, const void *right)
{
	return compare_path((*(const struct overlay_file *const *)left)->path, right);
}

static struct overlay *overlay_copy(struct arena *arena, const struct overlay *overlay,
				    const struct strv *dropped, const struct overlay_file *added)
{
	struct overlay *copy = arena_make(arena, struct overlay);
	struct hasher hasher;

	vec_each(file, &overlay->files)
		if (!strv_has(dropped, (*file)->path))
			vec_push(arena, &copy->files, *file);
	if (added) {
		vec_push(arena, &copy->files, added);
		qsort(copy->files.at, copy->files.n, sizeof(void *), compare_files);
	}
	hasher_init(&hasher, "part of an overlay");
	vec_each(file, &copy->files) {
		hasher_str(&hasher, (*file)->path);
		hasher_str(&hasher, (*file)->mode ? (*file)->digest.hex : NULL);
		hasher_add(&hasher, &(*file)->mode, sizeof((*file)->mode));
	}
	copy->digest = hasher_finish(&hasher);
	return copy;
}

const struct overlay *overlay_with(struct arena *arena, const struct overlay *overlay,
				   const char *path, const char *file, struct error *err)
{
	struct overlay_file *added = arena_make(arena, struct overlay_file);

	*added = (struct overlay_file){ path, S_IFREG | 0644, .blob = file };
	return digest_file(file, &added->digest, err) ?
		       overlay_copy(arena, overlay, &(struct strv){ &path, .n = 1 }, added) :
		       NULL;
}

const struct overlay *overlay_without(struct arena *arena, const struct overlay *overlay,
				      const struct strv *paths)
{
	const struct overlay *rest = overlay_copy(arena, overlay, paths, NULL);

	return rest->files.n < overlay->files.n ? rest : overlay;
}

struct strv view_folder(struct arena *arena, const struct view *view, const char *dir)
{
	struct strv names, paths = { 0 };

	fs_list(arena, path_join(arena, view->source->root, dir), &names, NULL);
	vec_each(name, &names)
		if (!overlay_find(view->overlay, path_join(arena, dir, *name)))
			strv_push(arena, &paths, path_join(arena, dir, *name));
	vec_each(file, &view->overlay->files)
		if ((*file)->mode && str_eq(path_dir(arena, (*file)->path), dir))
			strv_push(arena, &paths, (*file)->path);
	strv_sort(&paths);
	return paths;
}

/* A path from a tool's output can be anything, and must not lead out of the tree. */
static const char *locate(struct arena *arena, const struct view *view, const char *path)
{
	const struct overlay_file *file = overlay_find(view->overlay, path);

	if (file)
		return file->blob;
	if (*path == '/' || str_starts(path_normal(arena, path), ".."))
		return NULL;
	path = path_join(arena, view->source->root, path);
	return fs_is_file(path) ? path : NULL;
}

bool view_has(const struct view *view, const char *path)
{
	SCRATCH(scratch);

	return locate(scratch, view, path) != NULL;
}

char *view_read(struct arena *arena, const struct view *view, const char *path)
{
	const char *file = locate(arena, view, path);
	struct error ignored;

	return file ? fs_read(arena, file, NULL, &ignored) : NULL;
}

char *view_read_base(struct arena *arena, const struct view *view, const char *path)
{
	static const struct overlay no_patch;

	return view_read(arena, &(struct view){ view->source, &no_patch }, path);
}

static bool file_matches(const struct view *view, const char *path, const char *const *globs,
			 const regex_t *regex)
{
	SCRATCH(scratch);
	const char *text;

	while (*globs && fnmatch(*globs, path_base(path), 0) != 0)
		globs++;
	text = *globs ? view_read(scratch, view, path) : NULL;
	return text && regexec(regex, text, 0, NULL, 0) == 0;
}

bool view_search(struct arena *arena, struct cache *cache, const struct view *view,
		 const char *pattern, const char *const *globs, struct strv *paths,
		 struct error *err)
{
	struct strv flags = { 0 }, found;
	regex_t regex;

	*paths = (struct strv){ 0 };
	strv_push(arena, &flags, "-l");
	for (const char *const *glob = globs; *glob; glob++)
		strv_push(arena, &flags, arena_printf(arena, "--include=%s", *glob));
	if (!base_grep(arena, cache, view->source, &flags, pattern, &found, err))
		return false;
	vec_each(path, &found)
		if (!overlay_find(view->overlay, *path))
			strv_push(arena, paths, *path);

	if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
		return error_set(err, "cannot search for '%s'", pattern);
	vec_each(file, &view->overlay->files)
		if (file_matches(view, (*file)->path, globs, &regex))
			strv_push(arena, paths, (*file)->path);
	regfree(&regex);
	strv_sort(paths);
	return true;
}

bool view_option_definers(struct arena *arena, struct cache *cache, const struct view *view,
			  const char *symbol, struct strv *paths, struct error *err)
{
	return view_search(arena, cache, view,
			   arena_printf(arena, "^[ \t]*(menu)?config[ \t]+%s[ \t]*$",
					symbol + strlen("CONFIG_")),
			   (const char *const[]){ "Kconfig*", NULL }, paths, err);
}
