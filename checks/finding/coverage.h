/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The account of what a run checked. Whatever was not checked has a cause, and the cause
 * alone decides whether the run can pass, and whether the answer may be cached.
 */
#ifndef PERFVET_FINDING_COVERAGE_H
#define PERFVET_FINDING_COVERAGE_H

#include <stdbool.h>

enum coverage_kind { CHECKED, UNCHECKED, NOT_APPLICABLE, COVERAGE_KINDS };

enum cause {
	CAUSE_NONE, /* it was checked, or a stored result gives no cause */

	/* Unchecked. */
	CAUSE_NOT_RUN, /* it was asked for, and nothing gave evidence or a reason */
	CAUSE_TOOL_FAILED, /* missing, silent, crashed, timed out, or the machine ran short */
	CAUSE_APPLY_FAILED,
	CAUSE_BUILD_FAILED, /* make or the compiler refuses the code, or it does not boot */
	CAUSE_CANNOT_PARSE, /* the tool works, and does not read this C */
	CAUSE_NOT_MODELLED, /* it was read, and perfvet cannot follow it */
	CAUSE_NOT_FOUND, /* a contract names what the kernel lacks */
	CAUSE_NO_CONFIG, /* it needs a config or a target that the run does not have */
	CAUSE_NO_RESULT, /* a shard is missing */

	/* Not applicable. */
	CAUSE_NOT_KERNEL_CODE, /* no kernel build reads it */
	CAUSE_DEAD_CODE, /* no config can compile it: #if 0 */
	CAUSE_NO_TARGET, /* it is for an architecture that perfvet cannot build or boot */
	CAUSE_NO_TOOL, /* a second opinion needs a tool that this machine need not have */
	CAUSE_OTHER_CONFIG, /* it is meant for another release or config */
	CAUSE_AS_IN_BASE, /* the base has the same gap, and the series leaves that code alone */
	CAUSE_OUT_OF_SCOPE, /* it holds nothing that the stage checks */
	CAUSES
};

struct coverage {
	const char *stage, *what;
	const char *why; /* NULL for what was checked */
	const char *target; /* may be NULL */
	const char *file; /* the kernel source file that it is about; may be NULL */
	unsigned int patch; /* 0 unless it concerns one patch */
	enum cause cause;
};

/* "tool-failed"; NULL for CAUSE_NONE. */
const char *cause_name(enum cause cause);
/* CAUSE_NONE for NULL, or for a name that this release does not know. */
enum cause cause_parse(const char *name);
enum coverage_kind cause_kind(enum cause cause);
/* Whether it lies in the file's own text, so that the base can have the very same gap. */
bool cause_is_in_source(enum cause cause);

#endif
