/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Two saved results side by side: what one version of a series fixed and added
 * since another. Findings of the base kernel, and waived ones, stay out of it.
 */
#ifndef PERFVET_FINDING_COMPARE_H
#define PERFVET_FINDING_COMPARE_H

#include "finding/result.h"

enum fate {
	FATE_FIXED,
	FATE_WAIVED, /* still there, but the newer result waives it */
	FATE_REMAINING,
	FATE_UNKNOWN, /* gone from the newer result, which did not look for it */
	FATE_ADDED,
	FATES
};

struct comparison {
	/* Each is the newer result's, if that has the finding. */
	VEC(const struct finding *) findings[FATES];
	/* Fails if something that fails was added; incomplete if the newer run had gaps. */
	enum verdict verdict;
};

struct comparison compare_results(struct arena *arena, const struct result *older,
				  const struct result *newer);
const char *fate_name(enum fate fate);

#endif
