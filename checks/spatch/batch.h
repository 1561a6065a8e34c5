/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The spatch processes behind smpl_run(). Starting spatch and its Python costs as
 * much as a thousand lines of source, so each process takes many files.
 */
#ifndef PERFVET_SPATCH_BATCH_H
#define PERFVET_SPATCH_BATCH_H

#include "base/proc.h"
#include "spatch/smpl.h"

#define BATCH_SCRIPT "rule.cocci"

struct batch_item {
	const char *text, *path; /* as in struct smpl_source */
	const char *output, *failure; /* one is set afterwards */
};

struct batch_plan {
	const struct smpl_rule *rule;
	const char *script; /* the text of the rule file, framed */
	const char *macros; /* the path of the macro file */
	VEC(struct batch_item *) items;
};

bool batch_run(struct arena *arena, struct batch_plan *plan, struct error *err);
/* The seconds that one source may take. */
bool batch_timeout(unsigned int *timeout, struct error *err);
/* Makes @proc run BATCH_SCRIPT of its working directory. The sources are still to be added. */
void batch_command(struct arena *arena, struct proc *proc, const struct smpl_rule *rule,
		   const char *macros);

#endif
