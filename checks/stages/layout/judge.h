/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The judge: one contract against what is known of its struct. It reads no file,
 * and leaves the cross-check and the result to layout/review.h.
 */
#ifndef PERFVET_STAGES_LAYOUT_JUDGE_H
#define PERFVET_STAGES_LAYOUT_JUDGE_H

#include "finding/finding.h"
#include "stages/layout/claim.h"
#include "stages/layout/subject.h"

/* Worse ones later. */
enum outcome { OUTCOME_NOT_APPLICABLE, OUTCOME_HOLDS, OUTCOME_UNCHECKED, OUTCOME_FAILS };

struct ruling {
	const struct statement *statement;
	enum outcome outcome;
	const char *why; /* it is unchecked or not applicable */
	bool excused; /* its condition is false */
	VEC(struct finding) findings;
};

struct allocator;

struct hearing {
	const struct contract *contract;
	const struct setting *setting;
	struct subject subject, outer; /* .outer: the struct of its embedded-in */
	struct allocator *allocator; /* NULL without the kernel's source */

	enum outcome outcome;
	const char *why; /* it is unchecked or not applicable */
	VEC(struct ruling) rulings;
	struct placement placement;
	bool align_known;
	const char *align_from;
	struct type_list used, used_outer; /* the structs whose offsets or sizes counted */
	struct strv marked; /* the members that it names, without their paths */
};

void judge(struct arena *arena, struct hearing *hearing);

const char *outcome_name(enum outcome outcome);

#endif
