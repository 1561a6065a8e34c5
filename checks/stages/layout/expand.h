/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A statement with the members of each path in the place of that path.
 */
#ifndef PERFVET_STAGES_LAYOUT_EXPAND_H
#define PERFVET_STAGES_LAYOUT_EXPAND_H

#include "stages/layout/footprint.h"

/* NULL if the path has no footprint. */
typedef const struct footprint *path_tracer(void *context, const struct code_path *path);

/* NULL if @trace fails. */
const struct statement *statement_expand(struct arena *arena, const struct statement *statement,
					 path_tracer *trace, void *context);

#endif
