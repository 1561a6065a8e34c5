// SPDX-License-Identifier: GPL-2.0-only
#include "base/outdir.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/fs.h"
#include "base/local.h"
#include "base/map.h"
#include "base/str.h"

#define HEADING "# perfvet wrote these files, and replaces no others."

static struct {
	struct arena *arena;
	const char *dir, *list;
	struct map stamps; /* name below .dir -> "SIZE:CRC", or NULL once it is removed */
} out;

static bool refuse(const char *path, struct error *err)
{
	return error_set(err,
			 "--out would replace %s, which is not as perfvet wrote it; move it away, "
			 "or name another folder",
			 path);
}

bool outdir_open(struct arena *arena, const char *dir, struct error *err)
{
	struct strv lines = { 0 };
	const char *text = NULL;
	struct stat info;

	out = (__typeof__(out)){ arena, dir, .list = path_join(arena, dir, OUTDIR_LIST) };
	if (lstat(out.list, &info) != 0)
		return true;
	if (S_ISREG(info.st_mode)) {
		text = fs_read_input(arena, out.list, "a list of files", INPUT_LIMIT, NULL, err);
		if (!text)
			return false;
		lines = str_lines(arena, text);
	}
	if (!lines.n || !str_eq(lines.at[0], HEADING))
		return refuse(out.list, err);
	for (size_t i = 1; i < lines.n; i++) {
		const char *line = lines.at[i], *space = strchr(line, ' ');

		if (space)
			map_put(arena, &out.stamps, space + 1,
				arena_strndup(arena, line, (size_t)(space - line)));
	}
	return true;
}

/* It tells an edit by accident, not by malice, and must be quick on a vmlinux. */
static const char *stamp_of(const char *data, size_t size)
{
	return arena_printf(out.arena, "%zu:%08lx", size, crc32_z(0, (const Bytef *)data, size));
}

static bool note(const char *path, const char *stamp, struct error *err)
{
	SCRATCH(scratch);
	struct strv lines = { 0 };

	map_put(out.arena, &out.stamps, path_below(path, out.dir), stamp);
	vec_each(entry, &out.stamps.entries)
		if (entry->value)
			strv_pushf(scratch, &lines, "%s %s\n", (const char *)entry->value,
				   entry->key);
	strv_sort(&lines);
	return fs_write_text(out.list,
			     arena_printf(scratch, HEADING "\n%s", strv_join(scratch, &lines, "")),
			     err);
}

bool outdir_owns(const char *path)
{
	SCRATCH(scratch);
	const char *stamp = map_get(&out.stamps, path_below(path, out.dir)), *data;
	struct stat info;
	size_t size;

	if (!stamp || lstat(path, &info) != 0 || !S_ISREG(info.st_mode) ||
	    !str_starts(stamp, arena_printf(scratch, "%zu:", (size_t)info.st_size)))
		return false;
	data = fs_read(scratch, path, &size, NULL);
	return data && str_eq(stamp, stamp_of(data, size));
}

bool outdir_may_write(const char *path, struct error *err)
{
	struct stat info;

	return lstat(path, &info) != 0 || outdir_owns(path) || refuse(path, err);
}

bool outdir_adopt(const char *path, struct error *err)
{
	SCRATCH(scratch);
	size_t size;
	const char *data = fs_read(scratch, path, &size, err);

	return data && note(path, stamp_of(data, size), err);
}

bool outdir_remove(const char *path, struct error *err)
{
	return !outdir_owns(path) || (fs_remove(path, err) && note(path, NULL, err));
}

/* The list comes first, so that a kill in between leaves no file of ours unlisted. */
static bool write_file(const char *path, const char *data, size_t size, mode_t mode,
		       struct error *err)
{
	return outdir_may_write(path, err) && note(path, stamp_of(data, size), err) &&
	       fs_write_mode(path, data, size, mode, err);
}

bool outdir_write_text(const char *path, const char *text, struct error *err)
{
	return write_file(path, text, strlen(text), 0644, err);
}

bool outdir_write_log(const char *path, const char *log, size_t size, struct error *err)
{
	SCRATCH(scratch);
	const char *text = arena_strndup(scratch, log, size);
	struct buf hidden = { .arena = scratch };

	/* A serial console can hold NULs, which are dropped. */
	for (const char *at = text; at < text + size; at += strlen(at) + 1)
		buf_puts(&hidden, local_hide(scratch, at));
	return outdir_write_text(path, buf_str(&hidden), err);
}

bool outdir_copy(const char *from, const char *path, struct error *err)
{
	SCRATCH(scratch);
	size_t size;
	const char *data = fs_read(scratch, from, &size, err);

	return data && write_file(path, data, size, access(from, X_OK) == 0 ? 0755 : 0644, err);
}
