/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads every C file of a tree, on several threads, for the few that use perf.
 */
#ifndef PERFVET_STAGES_PMU_SCAN_H
#define PERFVET_STAGES_PMU_SCAN_H

#include "base/error.h"
#include "base/vec.h"

/* Whether @path, relative to the tree, is a C file of the kernel proper. */
bool scan_covers(const char *path);
bool scan_uses_perf(const char *text, size_t length);
/*
 * Follows symlinks, and adds those that lead nowhere to @dangling. A file or folder that cannot
 * be read is an error: it might hold a PMU.
 */
bool scan_tree(struct arena *arena, const char *tree, struct strv *paths, struct strv *dangling,
	       struct error *err);

#endif
