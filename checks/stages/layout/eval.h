/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Evaluates one contract against what is known of its struct. The cross-check with pahole and
 * the result are left to emit.h.
 */
#ifndef PERFVET_STAGES_LAYOUT_EVAL_H
#define PERFVET_STAGES_LAYOUT_EVAL_H

#include "finding/coverage.h"
#include "finding/finding.h"
#include "stages/layout/constraint.h"
#include "stages/layout/footprint.h"
#include "types/object.h"

/* Worse ones later. */
enum contract_status {
	CONTRACT_NOT_APPLICABLE,
	CONTRACT_HOLDS,
	CONTRACT_UNCHECKED,
	CONTRACT_FAILS,
};

/* Why a statement was not evaluated; zero if it was. */
struct layout_gap {
	enum cause cause;
	const char *why;
};

struct statement_result {
	const struct statement *statement; /* with its paths traced */
	const struct footprint *footprint; /* of a PATH */
	struct layout_gap gap;
	bool condition_false;
	VEC(struct finding) findings;
};

struct allocator;

struct contract_result {
	const struct contract *contract;
	struct resolved_type resolved, outer; /* .outer: the struct of its embedded-in */

	VEC(struct statement_result) statements;
	struct placement placement;
	bool align_known;
	const char *align_from;
	struct type_list used, used_outer; /* the structs whose offsets or sizes counted */
	struct strv marked; /* the members that it names, without their paths */
};

/* What statements need beyond debug info. Whatever is NULL is not to be had. */
struct source_tools {
	struct allocator *allocator;
	struct tracer *tracer;
	const char *unwatched; /* why a path by itself is not worth tracing; may be NULL */
};

/* Fills in @result from .statements on. */
void contract_eval(struct arena *arena, const struct kernel_facts *kernel,
		   const struct source_tools *tools, struct contract_result *result);

/* The cause of its gap, as coverage has it. */
enum cause statement_cause(const struct statement_result *result);
enum contract_status statement_status(const struct statement_result *result);
enum contract_status contract_status(const struct contract_result *result);

#endif
