/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds configs that compile a need, and enters it in their trees. The order is: each
 * named target; its allmodconfig; those with the options of an #if flipped; other
 * architectures. What none of them compiles is listed in the result.
 */
#ifndef PERFVET_CONFIGS_CONFIG_SEARCH_H
#define PERFVET_CONFIGS_CONFIG_SEARCH_H

#include "configs/required_files.h"

/* The workspace must be at the need's step. @peers are as for reach_of(). */
bool hunt_need(struct run *run, const struct need *need, const struct strv *peers,
	       struct error *err);

#endif
