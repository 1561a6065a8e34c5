/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * When a whole kernel is linked and given to the stages that run one, and who is blamed if
 * that fails.
 */
#ifndef PERFVET_PIPELINE_KERNELS_H
#define PERFVET_PIPELINE_KERNELS_H

#include "pipeline/review.h"

/*
 * Starts to build the first target's kernel in a second process, if it is known to be needed;
 * before it is @planned, that is only where it was asked for. Most stages run one job at a time.
 */
void kernels_start(struct review *review, bool planned);
/* Links the tip if anything calls for it. */
bool kernels_link(struct review *review, struct tree_state *state, struct error *err);
bool kernels_run_stages(struct review *review, struct error *err);

#endif
