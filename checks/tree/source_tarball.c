// SPDX-License-Identifier: GPL-2.0-only
/* A base from a tarball, which tar unpacks, whatever it is compressed with. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/proc.h"
#include "base/progress.h"
#include "base/str.h"
#include "tree/source_origin.h"

#define CHUNK_SIZE ((size_t)1 << 20)

static bool hash_tarball(const char *path, struct digest *id, struct error *err)
{
	SCRATCH(scratch);
	char *chunk = arena_alloc(scratch, CHUNK_SIZE);
	FILE *file = fopen(path, "re");
	struct hasher hasher;
	bool ok;

	if (!file)
		return error_errno(err, "cannot read %s", path);
	hasher_init(&hasher, "tarball");
	while (!feof(file) && !ferror(file)) {
		size_t got = fread(chunk, 1, CHUNK_SIZE, file);

		if (got)
			hasher_add(&hasher, chunk, got);
	}
	ok = !ferror(file) || error_errno(err, "cannot read %s", path);
	fclose(file);
	*id = hasher_finish(&hasher);
	return ok;
}

/* Returns the top of the kernel tree in @dir. */
static const char *unpack(struct arena *arena, const char *tarball, const char *dir,
			  struct error *err)
{
	struct proc tar = { .cwd = dir };
	struct strv names;

	progress("unpacking %s", tarball);
	/* --touch: a work tree may link to a file only if that is newer than its objects. */
	strv_add(arena, &tar.argv, "tar", "--extract", "--touch", "--no-same-owner",
		 "--no-same-permissions", "--exclude=.git", "--force-local", "--file", tarball);
	strv_add(arena, &tar.env, "TAR_OPTIONS", "XZ_OPT=-T0");
	if (!fs_remove(dir, err) || !fs_mkdirs(dir, err))
		return NULL;
	if (!proc_check(arena, &tar, err) || !fs_list(arena, dir, &names, err))
		return error_prefix_null(err, "cannot unpack %s", tarball);
	if (source_is_kernel(dir))
		return dir;
	vec_each(name, &names)
		if (!tree_mode(dir, *name) && source_is_kernel(path_join(arena, dir, *name)))
			return path_join(arena, dir, *name);
	return error_null(err, "%s holds no kernel tree: it lacks the top Makefile and Kconfig",
			  tarball);
}

static bool is_unchanged(const struct copy *copy, const char *top, const struct tree_file *file)
{
	SCRATCH(scratch);
	const char *kept, *fresh;
	size_t kept_size, fresh_size;

	if (!map_has(&copy->files, file->path) ||
	    tree_mode(copy->writer.root, file->path) != file->mode)
		return false;
	kept = tree_read(scratch, copy->writer.root, file->path, &kept_size, NULL);
	fresh = tree_read(scratch, top, file->path, &fresh_size, NULL);
	return kept && fresh && kept_size == fresh_size && memcmp(kept, fresh, fresh_size) == 0;
}

/* Files that a point release leaves alone keep their time, so their objects stay good. */
static bool take_over(struct copy *copy, const char *top, struct error *err)
{
	bool moved = !copy->files.entries.n && rename(top, copy->writer.root) == 0;
	struct tree_list list;

	if (!tree_scan(copy->arena, moved ? copy->writer.root : top, NULL, &list, err))
		return false;
	vec_each(file, &list.files) {
		if (!file->mode)
			continue;
		if (!moved && !is_unchanged(copy, top, file) &&
		    !tree_link(&copy->writer, top, file, err))
			return false;
		copy_note(copy, file->path, "", "");
	}
	return true;
}

static bool fill(const struct origin *origin, struct copy *copy, struct error *err)
{
	const char *dir = arena_printf(copy->arena, "%s.new", copy->writer.root);
	const char *top = unpack(copy->arena, origin->path, dir, err);
	bool ok = top && hash_tarball(origin->path, &copy->id, err) && take_over(copy, top, err);

	fs_remove(dir, NULL);
	return ok;
}

bool origin_tarball(struct arena *arena, const char *path, struct origin *origin,
		    struct source *source, struct error *err)
{
	struct stat info;

	if (stat(path, &info) != 0)
		return error_errno(err, "cannot read %s", path);
	if (!S_ISREG(info.st_mode))
		return error_set(err, "%s is neither a folder nor a tarball", path);
	/* No ctime: a package that is installed anew on a CI machine should find its copy. */
	origin->key = arena_printf(arena, "tarball %jd %jd.%ld", (intmax_t)info.st_size,
				   (intmax_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
	if (!path_below(path, "/usr/src"))
		origin->key = arena_printf(arena, "%s %jd.%ld", origin->key,
					   (intmax_t)info.st_ctim.tv_sec, info.st_ctim.tv_nsec);
	origin->path = path;
	origin->fill = fill;
	source->description = path;
	return true;
}
