/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The folder where patches are applied, and what is said of one that does not
 * apply there; for series/ alone.
 */
#ifndef PERFVET_SERIES_STAGE_H
#define PERFVET_SERIES_STAGE_H

#include "base/proc.h"
#include "finding/result.h"
#include "series/series.h"

/* "git apply" of @count files in the folder @stage, with further @flags, ready to run. */
struct proc stage_apply(struct arena *arena, const char *stage, const struct patch_file *files,
			size_t count, const char *const *flags);

/* Adds the "apply-failed" finding; @path and @hunk (from 1) may be NULL and 0. */
struct finding *failure_add(struct result *result, const struct patch *patch, const char *path,
			    unsigned int hunk, const char *why);
void failure_of_damage(struct result *result, const struct patch *patch);
/* Finds the file, the hunk and the likely cause. @said is what git printed. */
void failure_diagnose(struct result *result, const struct patch *patch, const char *stage,
		      const char *said);

#endif
