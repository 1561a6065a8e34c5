/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What one patch really did to each file, wherever its hunks landed.
 */
#ifndef PERFVET_FINDING_CHANGE_H
#define PERFVET_FINDING_CHANGE_H

#include "base/vec.h"

struct line_range {
	unsigned int first, count; /* no lines: some were removed just before .first */
	unsigned int old_first, old_count; /* the lines that they replace */
};

struct change {
	const char *old_path, *path; /* NULL for a new, or a deleted, file */
	const char *old_blob, *blob; /* files that hold the content; NULL likewise */
	bool binary;
	VEC(struct line_range) lines; /* added or altered, in the new file, without context */
};

struct changes {
	struct change *at;
	size_t n, cap;
};

#endif
