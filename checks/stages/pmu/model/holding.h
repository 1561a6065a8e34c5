/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a function holds of the pairs of pairs.h at each of its returns. Each function is walked
 * once, and a call of it stands for what it holds when it succeeds and when it fails.
 */
#ifndef PERFVET_STAGES_PMU_MODEL_HOLDING_H
#define PERFVET_STAGES_PMU_MODEL_HOLDING_H

#include "stages/pmu/model/pairs.h"

struct held {
	const struct call_pair *pair;
	const struct node *taken; /* the kernel's call */
	const struct node
		*exit; /* the innermost failing return that has it; else this function's */
	bool on_failure;
	bool kept; /* it is stored or returned, so a caller can still give it back */
	bool returned, stored;
};

/* A return of success, on a path on which @failed has failed. */
struct lost_error {
	const struct node *failed, *exit;
};

struct holding {
	VEC(struct held) held;
	VEC(struct lost_error) lost;
	uint64_t takes, gives; /* the pairs of all that it leads to */
	bool succeeds_with_zero, can_fail, fails_with_null;
};

struct holdings {
	struct pmu_ctx *ctx;
	struct map known;
};

const struct holding *holding_of(struct holdings *holdings, const struct node *function);

#endif
