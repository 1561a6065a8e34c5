/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel at one patch, for reading: the overlay, else the pristine base. It
 * needs no work tree, so any two patches can be looked at together.
 */
#ifndef PERFVET_TREE_VIEW_H
#define PERFVET_TREE_VIEW_H

#include "base/overlay.h"
#include "tree/source.h"

struct view {
	const struct source *source;
	const struct overlay *overlay;
};

bool view_has(const struct view *view, const char *path);
/* NULL if there is no such file. */
char *view_read(struct arena *arena, const struct view *view, const char *path);
/* The same in the view's base. */
char *view_read_base(struct arena *arena, const struct view *view, const char *path);

/*
 * The files named like one of @globs that have a line matching the extended regular
 * expression @pattern. The search of the base is cached.
 */
bool view_search(struct arena *arena, struct cache *cache, const struct view *view,
		 const char *pattern, const char *const *globs, struct strv *paths,
		 struct error *err);
/* The Kconfig files that define "CONFIG_FOO". */
bool view_option_definers(struct arena *arena, struct cache *cache, const struct view *view,
			  const char *symbol, struct strv *paths, struct error *err);
/* The paths of all that is directly in the folder @dir, sorted. */
struct strv view_folder(struct arena *arena, const struct view *view, const char *dir);

/* NULL if the overlay leaves @path as the base has it. */
const struct overlay_file *overlay_find(const struct overlay *overlay, const char *path);

/* @overlay with the content of @file at @path. */
const struct overlay *overlay_with(struct arena *arena, const struct overlay *overlay,
				   const char *path, const char *file, struct error *err);
/* @overlay with the base's own @paths; itself, if it changes none of them. */
const struct overlay *overlay_without(struct arena *arena, const struct overlay *overlay,
				      const struct strv *paths);

#endif
