/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The spatch processes behind smpl_run(). Starting spatch and its Python costs as
 * much as a thousand lines of source, so each process takes many files.
 */
#ifndef PERFVET_SPATCH_BATCH_H
#define PERFVET_SPATCH_BATCH_H

#include "spatch/smpl.h"

struct batch_item {
	const char *text;
	const char *output, *failure; /* one is set afterwards */
};

struct batch_plan {
	const struct smpl_rule *rule;
	const char *script; /* the text of the rule file, framed */
	const char *macros; /* the path of the macro file */
	VEC(struct batch_item *) items;
};

bool batch_run(struct arena *arena, struct batch_plan *plan, struct error *err);

#endif
