/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A pass must be earned. Each stage that was asked for, each changed file and each entry of the
 * plan is unchecked, unless the result has evidence or a cause for it.
 */
#ifndef PERFVET_PIPELINE_ACCOUNT_H
#define PERFVET_PIPELINE_ACCOUNT_H

#include "pipeline/review.h"

/* Call it once all stages have run. */
void account_close(struct review *review);
/* Only lists the stages whose tools do not work. */
void account_tools(struct review *review);

#endif
