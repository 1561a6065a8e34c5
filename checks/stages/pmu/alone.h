/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A driver stands alone if it is one file that shares no header, function or variable with another
 * PMU's code. After a patch that edits or adds it, the findings of every other file are as they were.
 */
#ifndef PERFVET_STAGES_PMU_ALONE_H
#define PERFVET_STAGES_PMU_ALONE_H

#include "finding/change.h"
#include "stages/pmu/ctx.h"

/*
 * Adds to @paths the drivers' C files that @changes edit or add. False if they change anything but
 * those, documents, and the new entries, objects and enumerators that come with a driver.
 */
bool alone_paths(struct arena *arena, const struct changes *changes, struct strv *paths);
/* Whether they stand alone, before and after. @ctx has been loaded with them as its scope. */
bool alone_holds(struct pmu_ctx *ctx, const struct changes *changes);
/* Adds what @earlier has about all other files than @paths. */
void alone_copy_others(struct result *result, const struct result *earlier,
		       const struct strv *paths);

#endif
