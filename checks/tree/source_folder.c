// SPDX-License-Identifier: GPL-2.0-only
/* A base from a plain folder, less what a build left in it: kbuild refuses O= beside that. */
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "tree/source_origin.h"

#define CONTENT_DIGITS 32
/* How long a file system's clock may stand still, with and without fractions of a second. */
#define FINE_TICK (NS_PER_SECOND / 100)
#define COARSE_TICK (2 * NS_PER_SECOND)

static bool is_output(const char *path, bool folder)
{
	const char *name = path_base(path);

	if (str_eq(name, ".git") || str_starts(name, ".tmp_"))
		return true;
	if (folder)
		return str_is_any(path, ".pc", "include/config", "include/generated") ||
		       fnmatch("arch/*/include/generated", path, FNM_PATHNAME) == 0;
	if (name == path && str_starts_any(name, ".config", ".version", "vmlinux", ".vmlinux",
					   "System.map", "Module.symvers", "modules.builtin"))
		return true;
	return str_ends_any(name, ".o", ".a", ".ko", ".mod", ".mod.c", ".order") ||
	       (*name == '.' && str_ends_any(name, ".cmd", ".d"));
}

/*
 * kbuild leaves ".NAME.cmd" beside what it generates, and with O= make would prefer such
 * a stale NAME in the source tree to building its own.
 */
static bool is_generated(const char *root, const char *path)
{
	SCRATCH(scratch);

	return fs_exists(arena_printf(scratch, "%s/%s/.%s.cmd", root, path_dir(scratch, path),
				      path_base(path)));
}

/* A file that changed in this very tick may change again unseen, so its token is used once. */
static int64_t change_time(const struct tree_file *file, int64_t now)
{
	int64_t tick = file->ctime % NS_PER_SECOND ? FINE_TICK : COARSE_TICK;

	return file->ctime <= now && now - file->ctime < tick ? -now : file->ctime;
}

static const char *copy_file(struct copy *copy, const char *root, const struct tree_file *file,
			     struct error *err)
{
	SCRATCH(scratch);
	const char *token = arena_printf(scratch, "%" PRId64 " %" PRId64 " %" PRId64, file->size,
					 file->mtime, file->ctime);
	const struct copied *old = copy_keep(copy, file->path, token);
	const char *data, *content;
	size_t size;

	if (old)
		return old->content;
	if (is_generated(root, file->path))
		return "";
	data = tree_read(scratch, root, file->path, &size, err);
	if (!data)
		return NULL;
	content = arena_printf(copy->arena, "%o %.*s", (unsigned int)file->mode, CONTENT_DIGITS,
			       digest_of(data, size).hex);
	old = map_get(&copy->files, file->path);
	if ((!old || !str_eq(old->content, content)) &&
	    !tree_put(&copy->writer, file->path, file->mode, data, size, err))
		return NULL;
	copy_note(copy, file->path, token, content);
	return content;
}

static bool fill(const struct origin *origin, struct copy *copy, struct error *err)
{
	const struct tree_list *list = origin->details;
	struct hasher hasher;

	if (!copy->files.entries.n)
		progress("copying %s", origin->path);
	hasher_init(&hasher, "folder");
	vec_each(file, &list->files) {
		const char *content = file->mode ? copy_file(copy, origin->path, file, err) : "";

		if (!content)
			return false;
		if (*content) {
			hasher_str(&hasher, file->path);
			hasher_str(&hasher, content);
		}
	}
	copy->id = hasher_finish(&hasher);
	return true;
}

bool origin_folder(struct arena *arena, const char *dir, const char *cache, struct origin *origin,
		   struct source *source, struct error *err)
{
	struct tree_list *list = arena_make(arena, struct tree_list);
	const char *inner_cache = path_below(cache, dir);
	struct hasher hasher;
	int64_t now;

	if (str_eq(cache, dir))
		return error_set(err, "%s is the cache too; set PERFVET_CACHE to another folder",
				 dir);
	if (!tree_scan(arena, dir, is_output, list, err))
		return false;
	now = tree_now();
	hasher_init(&hasher, "folder stamps");
	vec_each(file, &list->files) {
		const int64_t stamp[] = { file->size, file->mtime, change_time(file, now) };

		if (inner_cache && path_below(file->path, inner_cache)) {
			file->mode = 0;
			continue;
		}
		file->ctime = stamp[2];
		hasher_str(&hasher, file->path);
		hasher_add(&hasher, stamp, sizeof(stamp));
	}
	*origin =
		(struct origin){ dir, arena_strdup(arena, hasher_finish(&hasher).hex), list, fill };
	source->description = dir;
	return true;
}
