/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Applies a series to a scratch copy of only the files that it touches, and
 * gives the tree after each patch as an overlay.
 */
#ifndef PERFVET_SERIES_APPLY_H
#define PERFVET_SERIES_APPLY_H

#include "base/overlay.h"
#include "finding/change.h"
#include "finding/result.h"
#include "series/series.h"

struct step {
	struct overlay overlay;
	struct changes changes; /* against the step before */
};

struct steps {
	/* The base, then one for each patch that applied. */
	VEC(struct step) steps;
};

/*
 * @base is the pristine tree; @scratch is an empty folder that must outlive the steps.
 * A patch that does not apply ends the steps, and is an "apply-failed" finding in @result,
 * with its status and patch set; that is no error. If only its prose fails, or
 * the base has it and not the whole series, the finding is a warning and the steps go on.
 */
bool series_apply(struct arena *arena, const struct series *series, const char *base,
		  const char *scratch, struct steps *steps, struct result *result,
		  struct error *err);
/* Takes a range with merges as one patch, if its commits do not add up to that on @base. */
bool series_settle_merges(struct arena *arena, struct series *series, const char *base,
			  struct error *err);

#endif
