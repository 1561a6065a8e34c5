/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The cross-check: pahole reads the same file, and must find the same size,
 * members and offsets.
 */
#ifndef PERFVET_TYPES_PAHOLE_H
#define PERFVET_TYPES_PAHOLE_H

#include "cache/cache.h"
#include "types/object.h"

struct pahole_output;

/*
 * Asks for the structs called @names; NULL asks for all, which alone shows every struct of a
 * shared name. The error names pahole, also if it printed nothing. @cache may be NULL.
 */
const struct pahole_output *pahole_read(struct object *object, struct cache *cache,
					const struct strv *names, unsigned int line_size,
					struct error *err);

/* Adds pahole's lines for the members in @marked to @lines, in @arena. All may be NULL. */
bool pahole_agrees(struct arena *arena, const struct pahole_output *output, const struct type *type,
		   const struct strv *marked, struct strv *lines, struct error *err);

#endif
