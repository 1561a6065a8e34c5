/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Unified diffs, git's or plain: reading one into files and hunks, and writing that
 * back in one strict form, so that "git apply" acts on the paths that we checked.
 */
#ifndef PERFVET_SERIES_DIFF_H
#define PERFVET_SERIES_DIFF_H

#include "base/str.h"
#include "series/series.h"

/* As the -p of patch(1): tell from the paths. */
#define STRIP_GUESS (-1)

/*
 * Sets .diff, .files and .damage of @patch from @text, which may hold prose too, or
 * no diff at all. Only a path that leaves the tree is an error.
 */
bool diff_parse(struct arena *arena, const char *text, size_t size, int strip, struct patch *patch,
		struct error *err);
/* Drops one CR from the end of each line that has one. */
char *diff_strip_cr(struct arena *arena, const char *text, size_t *size);

/* Whether they were made with -U0. A hunk that is a whole file has no context either way. */
bool diff_lacks_context(const struct patch_file *files, size_t count);
const char *diff_file_path(const struct patch_file *file);
void diff_write_file(struct buf *out, const struct patch_file *file);
/* One hunk with the lines that name its file, for a report. */
char *diff_hunk_text(struct arena *arena, const struct patch_file *file, const struct hunk *hunk);

/* A name as git or diff prints it, unquoted and without its time; NULL for /dev/null. */
char *diff_read_name(struct arena *arena, const char *text);
/* The one name, twice with its prefix, of a "diff --git" line. False if they differ. */
bool diff_split_names(struct arena *arena, const char *text, const char **old, const char **new);
/* Takes "a/" and the like off either name that is not NULL. */
void diff_strip_names(const char **old, const char **new, int strip);

#endif
