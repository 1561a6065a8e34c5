/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From contracts and their subjects to a result: judges them, has pahole confirm
 * what the verdicts used, and writes findings, coverage, "contracts" and "structs".
 */
#ifndef PERFVET_STAGES_LAYOUT_REVIEW_H
#define PERFVET_STAGES_LAYOUT_REVIEW_H

#include "cache/cache.h"
#include "finding/result.h"
#include "stages/layout/judge.h"

struct review {
	const char *target; /* may be NULL */
	const char *tree; /* the kernel's source; may be NULL */
	struct cache *cache; /* may be NULL */
	bool cross_check;
	bool every_picture; /* "structs" gets those of failing contracts in any case */
	VEC(struct hearing) hearings;
};

void review_run(struct arena *arena, struct review *review, struct result *result);

#endif
