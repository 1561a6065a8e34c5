/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The members of a struct at every depth that its own file declares, and which of them a series
 * has edited. A member that was only pushed along by another is not edited.
 */
#ifndef PERFVET_STAGES_LAYOUT_OUTLINE_H
#define PERFVET_STAGES_LAYOUT_OUTLINE_H

#include <jansson.h>

#include "finding/result.h"
#include "types/type.h"

struct outline_member {
	const char *name; /* as in a contract */
	uint64_t bit, bits;
	const struct member *member; /* NULL in an outline that was stored */
};

struct outline {
	VEC(struct outline_member) members;
	struct map by_name;
	uint64_t size;
};

struct member_edits {
	struct strv added, moved, resized;
};

struct outline outline_of(struct arena *arena, const struct type *type);
/* Keeps it in a section of @result, which only the layout stage reads. */
void outline_store(struct result *result, const char *name, const struct type *type);
/* False if @result, which may be NULL, has none of that name. */
bool outline_load(struct arena *arena, const struct result *result, const char *name,
		  struct outline *outline);
/* The names of those that @result has. */
struct strv outlines_stored(struct arena *arena, const struct result *result);
void outlines_drop(struct result *result);

struct member_edits outline_edits(struct arena *arena, const struct outline *before,
				  const struct outline *now);

#endif
