/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Files, folders and paths.
 */
#ifndef PERFVET_BASE_FS_H
#define PERFVET_BASE_FS_H

#include <dirent.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/vec.h"

/* An absolute @name stands alone. */
char *path_join(struct arena *arena, const char *dir, const char *name);
const char *path_base(const char *path);
/* "." for a bare name. */
char *path_dir(struct arena *arena, const char *path);
/* Drops "." and resolves ".." in the text alone; symlinks are not looked at. */
char *path_normal(struct arena *arena, const char *path);
/* Absolute, with symlinks resolved. */
char *path_real(struct arena *arena, const char *path, struct error *err);
/* The rest of @path below @dir, or NULL if it is elsewhere. */
const char *path_below(const char *path, const char *dir);

bool fs_exists(const char *path);
bool fs_is_dir(const char *path);
bool fs_is_file(const char *path);

/* NUL-terminated. @size may be NULL. */
char *fs_read(struct arena *arena, const char *path, size_t *size, struct error *err);
/* The limit for a contract, a waiver file, a manifest or a config. allmodconfig has 0.4 MiB. */
#define INPUT_LIMIT ((size_t)16 << 20)
/* fs_read() for a file that the user names, which may be endless. @kind is such as "a contract". */
char *fs_read_input(struct arena *arena, const char *path, const char *kind, size_t limit,
		    size_t *size, struct error *err);
/*
 * fs_read_input() for text that the user writes. What comes back has no BOM, its lines end in LF,
 * and the no-break spaces of text that was copied from a web page are plain ones.
 */
char *fs_read_text(struct arena *arena, const char *path, const char *kind, struct error *err);
/* Leaves errno set on failure. */
bool fs_write_all(int fd, const char *data, size_t size);
/* All or nothing, by rename, so a hard link to the old file keeps its content. Makes the folder. */
bool fs_write_mode(const char *path, const void *data, size_t size, mode_t mode, struct error *err);
bool fs_write(const char *path, const void *data, size_t size, struct error *err);
bool fs_write_text(const char *path, const char *text, struct error *err);
bool fs_copy(const char *from, const char *to, struct error *err);
bool fs_mkdirs(const char *path, struct error *err);
/* A whole tree, without following symlinks. A missing path is no error. */
bool fs_remove(const char *path, struct error *err);
/* The sorted names in a folder, without "." and "..". fs_list() gives none if it fails. */
struct strv fs_names(struct arena *arena, DIR *stream);
bool fs_list(struct arena *arena, const char *dir, struct strv *names, struct error *err);
/*
 * Until @arena is freed, @dir stands in for $TMPDIR, where nobody would remove what a killed run
 * left. Commands give a cache_temp_dir(). False if @dir is NULL.
 */
bool fs_set_temp_parent(struct arena *arena, const char *dir);
/* A new folder in @parent (NULL: the temp parent), removed when @arena is freed. */
char *fs_temp_dir(struct arena *arena, const char *parent, struct error *err);

#endif
