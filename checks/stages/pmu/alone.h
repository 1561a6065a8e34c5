/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A driver stands alone if it is one file that shares no header, function or variable with another
 * PMU's code. After a patch to it, the findings of every other file are as they were.
 */
#ifndef PERFVET_STAGES_PMU_ALONE_H
#define PERFVET_STAGES_PMU_ALONE_H

#include "finding/change.h"
#include "stages/pmu/ctx.h"

/* The files of @changes, if each is a C file of a driver that is edited in place; else none. */
struct strv alone_paths(struct arena *arena, const struct changes *changes);
/* Whether they stand alone, before and after. @ctx has been loaded with them as its scope. */
bool alone_holds(struct pmu_ctx *ctx, const struct changes *changes);
/* Adds what @earlier has about all other files than @paths. */
void alone_copy_others(struct result *result, const struct result *earlier,
		       const struct strv *paths);

#endif
