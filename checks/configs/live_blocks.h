/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Asks one config how much of one need it compiles.
 */
#ifndef PERFVET_CONFIGS_LIVE_BLOCKS_H
#define PERFVET_CONFIGS_LIVE_BLOCKS_H

#include "configs/required_files.h"

/*
 * Returns an object, cached, that maps each file through which @kbuild compiles @need to the
 * conditions of the blocks that are live there. The workspace must be at the need's step.
 * @peers are files that will be asked about next, and can share a call of make.
 */
const json_t *reach_of(struct arena *arena, struct kbuild *kbuild, const struct need *need,
		       const struct strv *peers, struct error *err);

#endif
