/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From contracts and their structs to a result: evaluates them, has pahole confirm the offsets
 * and sizes that were used, and writes findings, coverage, "contracts", "structs" and
 * "footprints".
 */
#ifndef PERFVET_STAGES_LAYOUT_EMIT_H
#define PERFVET_STAGES_LAYOUT_EMIT_H

#include "cache/cache.h"
#include "finding/result.h"
#include "stages/layout/eval.h"

struct layout_check {
	struct kernel_facts kernel;
	/* These may be NULL. */
	const char *target;
	const char *tree; /* the kernel's source */
	struct cache *cache;
	const struct result *base; /* what the same contracts gave without the series */
	struct source_tools tools;

	bool cross_check;
	bool every_snapshot; /* "structs" gets those of failing contracts in any case */
	VEC(struct contract_result) contracts; /* with .contract, .resolved and .outer set */
};

/* Makes the file of @finding, which is DWARF's, one of the kernel @tree, and quotes its line. */
void layout_locate(struct arena *arena, const char *tree, struct finding *finding);
void layout_emit(struct arena *arena, struct layout_check *check, struct result *result);

#endif
