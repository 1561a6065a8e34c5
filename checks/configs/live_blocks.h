/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Asks one config how much of one required file it compiles.
 */
#ifndef PERFVET_CONFIGS_LIVE_BLOCKS_H
#define PERFVET_CONFIGS_LIVE_BLOCKS_H

#include "configs/required_files.h"

/*
 * Returns an object that maps each file through which @kbuild compiles @required to the
 * conditions of the blocks that are live there. @peers are files that will be asked about
 * next, and can share a call of make.
 */
const json_t *live_blocks(struct arena *arena, struct cache *cache, struct kbuild *kbuild,
			  const struct required_file *required, const struct strv *peers,
			  struct error *err);

#endif
