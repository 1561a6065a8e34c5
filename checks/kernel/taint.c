// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/taint.h"

#include <fnmatch.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/tree.h"

/* Of the files that are not C or assembly, those that no kernel build runs. */
static const char *const inert[] = {
	"Documentation/*", "LICENSES/*",      "MAINTAINERS",	       "CREDITS", ".mailmap",
	"tools/perf/*",	   "tools/testing/*", "include/dt-bindings/*", "*.dts",	  "*.dtsi",
};

static bool is_inert(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(inert); i++)
		if (fnmatch(inert[i], path, 0) == 0)
			return true;
	return false;
}

/* "hostprogs += gen_table", or "gen_table-objs := main.o". */
static bool is_host_program(const struct view *view, const char *path)
{
	SCRATCH(scratch);
	char *text =
		view_read(scratch, view, path_join(scratch, path_dir(scratch, path), "Makefile"));
	const char *stem = arena_strndup(scratch, path_base(path), strlen(path_base(path)) - 2);
	struct strv lines;

	if (!text || !strstr(text, "hostprogs"))
		return false;
	for (char *joint = text; (joint = strstr(joint, "\\\n"));)
		joint[0] = joint[1] = ' ';
	lines = str_lines(scratch, text);
	vec_each(line, &lines)
		if ((strstr(*line, "hostprogs") || strstr(*line, "-objs")) && strstr(*line, stem))
			return true;
	return false;
}

/* As modpost has #include "../../include/linux/license.h". NULL if that cannot be told. */
static const char *host_includes(struct arena *arena, const struct workspace *workspace)
{
	struct strv where = { 0 }, lines;
	struct error ignored;

	strv_add(arena, &where, "-h", "--include=*.[ch]");
	for (const char *const *dir = (const char *const[]){ "scripts", "lib", NULL }; *dir; dir++)
		if (fs_is_dir(path_join(arena, workspace->view.source->root, *dir)))
			strv_push(arena, &where, *dir);
	if (!base_grep(arena, workspace->cache, workspace->view.source, &where,
		       "^#[ \t]*include[ \t]*\"\\.\\./", &lines, &ignored))
		return NULL;
	return strv_join(arena, &lines, "\n");
}

static bool taints(const struct view *view, const char *includes, const struct overlay_file *file)
{
	SCRATCH(scratch);
	const char *path = file->path;

	/* kbuild pastes the names of headers into its .cmd files, which are Makefiles. */
	if (!path_is_plain(path) || file->mode == MODE_LINK)
		return true;
	if (!path_is_code(path))
		return path_kind(path) != PATH_OTHER || !is_inert(path);
	return !includes || strstr(includes, arena_printf(scratch, "../%s\"", path)) ||
	       (path_kind(path) == PATH_C && is_host_program(view, path));
}

const struct taint *taint_of(struct kbuild *kbuild)
{
	const struct view *view = &kbuild->workspace->view;
	struct taint *taint = map_get(&kbuild->taints, view->overlay->digest.hex);
	struct arena *arena = kbuild->arena;
	const char *includes;
	SCRATCH(scratch);

	if (taint)
		return taint;
	taint = arena_make(arena, struct taint);
	includes = view->overlay->files.n ? host_includes(scratch, kbuild->workspace) : NULL;
	vec_each(file, &view->overlay->files) {
		if (taints(view, includes, *file))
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
	map_put(arena, &kbuild->taints, view->overlay->digest.hex, taint);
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
	char *data = cache_get(arena, kbuild->workspace->cache, &own, size);

	return data || digest_eq(&own, key) ? data :
					      cache_get(arena, kbuild->workspace->cache, key, size);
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

	cache_put(kbuild->workspace->cache, &own, data, size);
}

void taint_put_json(struct kbuild *kbuild, const struct digest *key, const json_t *value)
{
	struct digest own = taint_key(kbuild, key);

	cache_put_json(kbuild->workspace->cache, &own, value);
}

void taint_work_ahead(struct kbuild *kbuild, bool (*work)(struct kbuild *kbuild, struct error *err))
{
	struct view *view = &kbuild->workspace->view;
	const struct overlay *whole = view->overlay;
	struct error ignored;

	view->overlay = &taint_of(kbuild)->rest;
	work(kbuild, &ignored);
	view->overlay = whole;
	kbuild->failure = NULL;
}
