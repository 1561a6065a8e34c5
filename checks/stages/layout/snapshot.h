/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A struct's layout as plain data, which outlives its object in a result, and what
 * differs between two of them. Lines are counted from a start on a line boundary.
 */
#ifndef PERFVET_STAGES_LAYOUT_SNAPSHOT_H
#define PERFVET_STAGES_LAYOUT_SNAPSHOT_H

#include "base/json.h"
#include "types/type.h"

/* @align is 0 if it is unknown. */
json_t *snapshot_of(const struct type *type, uint64_t align);
/* Sentences; none if the two are alike. */
struct strv snapshot_changes(struct arena *arena, const json_t *before, const json_t *after,
			     uint64_t line);
/* The same for the alignment, the size, and only the members in @names. */
struct strv snapshot_changes_to(struct arena *arena, const json_t *before, const json_t *after,
				const struct strv *names);

#endif
