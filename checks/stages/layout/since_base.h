/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What only a comparison with the base can tell of the evaluated contracts: which member to move,
 * and what has become of the hot paths.
 */
#ifndef PERFVET_STAGES_LAYOUT_SINCE_BASE_H
#define PERFVET_STAGES_LAYOUT_SINCE_BASE_H

#include "stages/layout/emit.h"

/* Adds findings to the statements of @check, and rewrites the advice of those that it has. */
void contracts_since_base(struct arena *arena, struct layout_check *check);
/* The item of @result's "footprints" for the struct @name and the functions @from; or NULL. */
const json_t *footprint_in(const struct result *result, const char *name, const json_t *from);

#endif
