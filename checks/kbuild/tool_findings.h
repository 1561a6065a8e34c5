/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From what the compiler, a checker or make said at one patch to findings and coverage.
 * A message from a header counts once, whoever includes it.
 */
#ifndef PERFVET_KBUILD_TOOL_FINDINGS_H
#define PERFVET_KBUILD_TOOL_FINDINGS_H

#include "finding/result.h"
#include "kbuild/diagnostic.h"
#include "kbuild/unit.h"

struct tool_findings {
	struct result *result; /* takes them, and owns all else here */
	const struct kbuild *kbuild;
	const char *stage;
	struct map sources, seen;
};

/* Adds @finding, with its target and the symbol and source of its line, unless it is there. */
void tool_finding_add(struct tool_findings *found, struct finding finding);
/* @file stands in if the message names none; it may be NULL. */
void tool_diagnostic_add(struct tool_findings *found, const char *rule, const char *file,
			 const struct diagnostic *diagnostic);
/* The log of a make that failed gives at least one "build-error". */
void tool_make_failed(struct tool_findings *found, const char *log);

/* Lists @file as checked if @cause is CAUSE_NONE, and else as a gap. */
void tool_cover(struct tool_findings *found, const char *file, enum cause cause, const char *why);
/* False, after listing the gap, if the config leaves @unit out or its tool failed. */
bool tool_answered(struct tool_findings *found, const struct unit *unit);

#endif
