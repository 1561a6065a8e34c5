/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Applies a series to a scratch copy of only the files that it touches, and
 * gives the tree after each patch as an overlay.
 */
#ifndef PERFVET_SERIES_APPLY_H
#define PERFVET_SERIES_APPLY_H

#include "base/overlay.h"
#include "finding/result.h"
#include "series/series.h"

struct line_range {
	unsigned int first, count; /* no lines: some were removed just before .first */
	unsigned int old_first, old_count; /* the lines that they replace */
};

/* What a patch really did to a file, wherever its hunks landed. */
struct change {
	const char *old_path, *path; /* NULL for a new, or a deleted, file */
	bool binary;
	VEC(struct line_range) lines; /* added or altered, in the new file, without context */
};

struct step {
	struct overlay overlay;
	VEC(struct change) changes; /* against the step before */
};

struct steps {
	/* The base, then one for each patch that applied. */
	VEC(struct step) steps;
};

/*
 * @base is the pristine tree; @scratch is an empty folder that must outlive the steps.
 * A patch that does not apply ends the steps, and is an "apply-failed" finding in @result,
 * with its status and patch set; that is no error.
 */
bool series_apply(struct arena *arena, const struct series *series, const char *base,
		  const char *scratch, struct steps *steps, struct result *result,
		  struct error *err);
/* Takes a range with merges as one patch, if its commits do not add up to that on @base. */
bool series_settle_merges(struct arena *arena, struct series *series, const char *base,
			  struct error *err);

#endif
