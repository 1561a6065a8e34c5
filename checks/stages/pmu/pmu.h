/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The pmu stage: every PMU driver of a source tree, held to the core's contract.
 */
#ifndef PERFVET_STAGES_PMU_PMU_H
#define PERFVET_STAGES_PMU_PMU_H

#include "cache/cache.h"
#include "finding/change.h"
#include "finding/result.h"
#include "tree/view.h"

struct pmu_stage;

/* Adds all that the findings depend on besides the tree and perfvet: the rules, and spatch. */
bool pmu_hash(struct hasher *hasher, struct error *err);

/* Lives as long as @arena. */
struct pmu_stage *pmu_open(struct arena *arena, struct cache *cache, const char *tree,
			   struct error *err);

/*
 * Adds the findings, coverage and "pmus" of the whole tree as it is now. @changed lists the
 * paths, relative to it, that were written or deleted since the last call; it is NULL
 * the first time. A tool that is missing or silent is unchecked, and no error.
 */
bool pmu_measure(struct pmu_stage *stage, const struct strv *changed, struct result *result,
		 struct error *err);

/*
 * Before a pmu_measure(): the tree is that of @earlier, a result of that call, with @changes. If
 * those are to drivers that stand alone, no other is walked again. @earlier may be NULL.
 */
void pmu_start_from(struct pmu_stage *stage, const struct result *earlier,
		    const struct changes *changes);
/* Whether --cocci gave rules. They have work to do in any C file, and not only in perf's. */
bool pmu_has_user_rules(void);
/*
 * Before a pmu_measure(): the user's rules also read the C files among these paths of the
 * tree, from now on. pmu_hash() does not cover them.
 */
void pmu_also_read(struct pmu_stage *stage, const struct strv *touched);
/* A macro, an #else arm or a table that spatch skips is no gap if @base has the same text. */
void pmu_set_base(struct pmu_stage *stage, struct view base);

/* Before the first pmu_measure(): report only on these files and folders, relative to the tree. */
void pmu_limit(struct pmu_stage *stage, const struct strv *paths);
/* After it: a patch with the mechanical fixes for the @wanted findings. Empty if there are none. */
char *pmu_fix(struct arena *arena, const struct pmu_stage *stage, const struct findings *wanted,
	      struct error *err);

#endif
