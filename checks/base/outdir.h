/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The folder that --out names. A list in it, OUTDIR_LIST, has the size and checksum of each file
 * that perfvet wrote there. Any other file, one that was edited since, or a symlink, is the
 * user's and is never replaced. Paths are those of path_join() on the folder.
 */
#ifndef PERFVET_BASE_OUTDIR_H
#define PERFVET_BASE_OUTDIR_H

#include "base/error.h"

#define OUTDIR_LIST ".perfvet-files"

/* Reads the list, if there is one. The other functions work until @arena is freed. */
bool outdir_open(struct arena *arena, const char *dir, struct error *err);
bool outdir_owns(const char *path);
/* Fails, saying what to do, if a file of the user's is at @path. */
bool outdir_may_write(const char *path, struct error *err);
/* Lists the file at @path as ours. */
bool outdir_adopt(const char *path, struct error *err);
/* Removes it if it is ours. */
bool outdir_remove(const char *path, struct error *err);

bool outdir_write_text(const char *path, const char *text, struct error *err);
/* The output of a program, without the paths of this machine. */
bool outdir_write_log(const char *path, const char *log, size_t size, struct error *err);
bool outdir_copy(const char *from, const char *path, struct error *err);

#endif
