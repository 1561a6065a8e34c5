// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/taint.h"

#include <fnmatch.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/tree.h"
#include "kbuild/hostprogs.h"
#include "tree/plain_edit.h"

/* Of the files that are not C or assembly, those that no kernel build runs. */
static const char *const inert[] = {
	"Documentation/*", "LICENSES/*",      "MAINTAINERS",	       "CREDITS", ".mailmap",
	"tools/perf/*",	   "tools/testing/*", "include/dt-bindings/*", "*.dts",	  "*.dtsi",
};

static const struct overlay no_patch;

static bool is_inert(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(inert); i++)
		if (fnmatch(inert[i], path, 0) == 0)
			return path_kind(path) == PATH_OTHER;
	return false;
}

static bool runs_nothing(const struct view *view, const struct overlay_file *file)
{
	SCRATCH(scratch);
	const char *path = file->path, *text;
	size_t size;

	if (!path_is_build_file(path) || !file->mode)
		return is_inert(path);
	text = fs_read(scratch, file->blob, &size, NULL);
	return text && strlen(text) == size &&
	       edit_runs_nothing(path, view_read_base(scratch, view, path), text);
}

/* What the build of one view runs, besides its build files. */
struct runnable {
	const struct map *of_base; /* NULL if that cannot be told */
	struct map of_patch;
	struct buf new_lines; /* that the patch puts in those */
};

static const struct map *base_host_sources(struct kbuild *kbuild)
{
	const struct view base = { kbuild->view.source, &no_patch };
	struct strv makefiles;
	struct error ignored;
	SCRATCH(scratch);

	if (kbuild->obj->host_sources)
		return kbuild->obj->host_sources;
	if (!view_search(scratch, kbuild->obj->cache, &base, "hostprogs",
			 (const char *const[]){ "Makefile*", "Kbuild*", NULL }, &makefiles,
			 &ignored))
		return NULL;
	kbuild->obj->host_sources = arena_make(kbuild->obj->arena, struct map);
	vec_each(makefile, &makefiles)
		if (!path_is_other_arch(*makefile, kbuild->obj->target->arch->folder))
			hostprogs_add(kbuild->obj->arena, &base, kbuild->obj->target->arch->folder,
				      *makefile, kbuild->obj->host_sources);
	return kbuild->obj->host_sources;
}

static void add_new_lines(struct buf *out, const struct view *view, const char *path)
{
	SCRATCH(scratch);
	const char *old = view_read_base(scratch, view, path);
	const char *new = view_read(scratch, view, path);
	struct strv before = str_lines(scratch, old ? old : "");
	struct strv after = str_lines(scratch, new ? new : "");
	struct map known = { 0 };

	vec_each(line, &before)
		map_put(scratch, &known, *line, NULL);
	/* A Kconfig file's help names documents, and runs none. */
	vec_each(line, &after)
		if (!map_has(&known, *line) && (!str_starts(path_base(path), "Kconfig") ||
						strchr(*line, '$') || strstr(*line, "source")))
			buf_printf(out, "%s\n", *line);
}

static struct runnable find_runnable(struct arena *arena, struct kbuild *kbuild)
{
	const struct view *view = &kbuild->view;
	struct runnable runnable = { .new_lines = { .arena = arena } };

	vec_each(file, &view->overlay->files) {
		const char *path = (*file)->path;

		if (path_is_code(path)) {
			runnable.of_base = base_host_sources(kbuild);
		} else if (!runs_nothing(view, *file) && (*file)->mode) {
			if (path_kind(path) != PATH_OTHER)
				add_new_lines(&runnable.new_lines, view, path);
			hostprogs_add(arena, view, kbuild->obj->target->arch->folder, path,
				      &runnable.of_patch);
		}
	}
	return runnable;
}

static bool taints(const struct view *view, struct runnable *runnable,
		   const struct overlay_file *file)
{
	const char *path = file->path;

	/* kbuild pastes the names of headers into its .cmd files, which are Makefiles. */
	if (!path_is_plain(path) || file->mode == MODE_LINK)
		return true;
	/* Two series may add the same "$(shell sh x.txt)", but not the same x.txt. */
	if (strstr(buf_str(&runnable->new_lines), path_base(path)))
		return true;
	if (!path_is_code(path))
		return !runs_nothing(view, file);
	return !runnable->of_base || map_has(runnable->of_base, path) ||
	       map_has(&runnable->of_patch, path);
}

const struct taint *taint_of(struct kbuild *kbuild)
{
	const struct view *view = &kbuild->view;
	struct taint *taint = kbuild->taint;
	struct arena *arena = kbuild->obj->arena;
	struct runnable runnable;
	SCRATCH(scratch);

	if (taint)
		return taint;
	taint = arena_make(arena, struct taint);
	runnable = find_runnable(scratch, kbuild);
	vec_each(file, &view->overlay->files) {
		if (taints(view, &runnable, *file))
			strv_push(arena, &taint->changes,
				  arena_printf(arena, "%s %o %s",
					       digest_of((*file)->path, strlen((*file)->path)).hex,
					       (*file)->mode,
					       (*file)->mode ? (*file)->digest.hex : ""));
		else
			vec_push(arena, &taint->rest.files, *file);
	}
	if (taint->rest.files.n) {
		struct hasher hasher;

		hasher_init(&hasher, "untainted");
		hasher_str(&hasher, view->overlay->digest.hex);
		taint->rest.digest = hasher_finish(&hasher);
	}
	kbuild->taint = taint;
	return taint;
}

struct digest taint_key(struct kbuild *kbuild, const struct digest *key)
{
	const struct taint *taint = taint_of(kbuild);
	struct hasher hasher;

	if (!taint->changes.n)
		return *key;
	hasher_init(&hasher, key->hex);
	hasher_strv(&hasher, &taint->changes);
	return hasher_finish(&hasher);
}

char *taint_get(struct arena *arena, struct kbuild *kbuild, const struct digest *key, size_t *size)
{
	struct digest own = taint_key(kbuild, key);
	char *data = cache_get(arena, kbuild->obj->cache, &own, size);

	return data || digest_eq(&own, key) ? data :
					      cache_get(arena, kbuild->obj->cache, key, size);
}

json_t *taint_get_json(struct arena *arena, struct kbuild *kbuild, const struct digest *key)
{
	SCRATCH(scratch);
	const char *text = taint_get(scratch, kbuild, key, NULL);

	return text ? json_keep(arena, json_loads(text, JSON_DECODE_ANY, NULL)) : NULL;
}

void taint_put(struct kbuild *kbuild, const struct digest *key, const void *data, size_t size)
{
	struct digest own = taint_key(kbuild, key);

	cache_put(kbuild->obj->cache, &own, data, size);
}

void taint_put_json(struct kbuild *kbuild, const struct digest *key, const json_t *value)
{
	struct digest own = taint_key(kbuild, key);

	cache_put_json(kbuild->obj->cache, &own, value);
}

struct kbuild *taint_removed(struct kbuild *kbuild)
{
	return kbuild_at(kbuild->obj, &taint_of(kbuild)->rest);
}
