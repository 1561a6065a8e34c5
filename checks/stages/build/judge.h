/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sparse and build stages: from what the tools said of some files at one
 * patch to findings. A message from a header counts once, whoever includes it.
 */
#ifndef PERFVET_STAGES_BUILD_JUDGE_H
#define PERFVET_STAGES_BUILD_JUDGE_H

#include "finding/result.h"
#include "kbuild/unit.h"

struct judge {
	struct result *result; /* takes the findings, and owns all else here */
	const struct view *view;
	const char *target;

	/* Files whose messages are incomplete, because the tool gave up on them. */
	struct strv obscured;
	struct map sources, seen;
};

void judge_sparse(struct judge *judge, const struct unit *unit);
void judge_compiler(struct judge *judge, const struct unit *unit);
/* A make that failed: its log gives at least one "build-error". */
void judge_make(struct judge *judge, const char *log);
/* The options that Kconfig found selected without what they depend on. */
void judge_config(struct judge *judge, const struct strv *unmet);

/* Adds @finding, with the symbol and the source of its line, unless it is there already. */
void judge_add(struct judge *judge, struct finding finding);
/* The lines of a file of the view; none if it is absent. */
const struct strv *judge_source(struct judge *judge, const char *file);

#endif
