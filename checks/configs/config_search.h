/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds configs that compile a required file, and enters it in their trees. The order is: each
 * named target; its allmodconfig; those with the options of an #if flipped; other
 * architectures. What none of them compiles gets an entry with its cause.
 */
#ifndef PERFVET_CONFIGS_CONFIG_SEARCH_H
#define PERFVET_CONFIGS_CONFIG_SEARCH_H

#include "configs/required_files.h"

/* @peers are as for live_blocks(). */
bool config_search(struct build_plan *plan, const struct required_file *required,
		   const struct strv *peers, struct error *err);

#endif
