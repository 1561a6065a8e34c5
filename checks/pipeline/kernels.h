/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * When a whole kernel is linked and booted, and who is blamed if that fails.
 */
#ifndef PERFVET_PIPELINE_KERNELS_H
#define PERFVET_PIPELINE_KERNELS_H

#include "pipeline/run.h"

/*
 * Starts to build the first target's kernel in a second process, if it is known by now to be
 * needed. The other stages mostly run one job at a time.
 */
void kernels_start(struct run *run);
/* Links the tip if anything calls for it. Sets *@vmlinux if it has types to judge. */
bool kernels_link(struct run *run, struct tree *tree, const char **vmlinux, struct error *err);
bool kernels_boot(struct run *run, struct tree *tree, struct error *err);

#endif
