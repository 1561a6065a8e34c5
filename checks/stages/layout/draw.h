/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A struct as text: drawn by cacheline, or as a contract to start from.
 */
#ifndef PERFVET_STAGES_LAYOUT_DRAW_H
#define PERFVET_STAGES_LAYOUT_DRAW_H

#include "base/str.h"

#include <jansson.h>
#include "types/object.h"

/*
 * Marks what the items of @footprints that are about this struct read and write, and what has
 * changed since the snapshot @before. Either may be NULL.
 */
void draw_struct(struct buf *out, const struct resolved_type *resolved, uint64_t line,
		 const json_t *footprints, const json_t *before);
/* Its statements hold of the struct as it is. @file is for "in", and may be NULL. */
void draw_contract(struct buf *out, const struct resolved_type *resolved, const char *file,
		   uint64_t line);

#endif
