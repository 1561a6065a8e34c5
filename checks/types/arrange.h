/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A struct as a compiler would lay it out after an edit: with members moved or aligned, or on a
 * machine with another word size.
 */
#ifndef PERFVET_TYPES_ARRANGE_H
#define PERFVET_TYPES_ARRANGE_H

#include "types/type.h"

/* A copy with members of its own. */
struct type *type_copy(struct arena *arena, const struct type *type);
/* Gives the members the offsets that a compiler would. */
void type_lay_out(struct type *type);
/* Packing and unnamed bitfields do not show in debug info: whether type_lay_out() is right. */
bool type_is_predictable(const struct type *type);

/* With longs and pointers of @word bytes, and nothing aligned to more unless it says so. */
const struct type *type_with_word(struct arena *arena, const struct type *type, uint64_t word);

struct member_move {
	const struct type *type; /* the outermost struct, afterwards */
	const char *text; /* "move count into the 4-byte hole after state" */
	bool fits; /* into a hole */
	/* Less for a move that does not grow the struct, fills a hole, is small, and is short
	 * but not to the top, where hot members tend to be. */
	uint64_t cost;
};

/*
 * Calls @visit for each place that the members @paths can take in the struct that declares the
 * first of them. There is none in a union, or in a struct that another file declares.
 */
void type_each_move(const struct type *type, const struct strv *paths,
		    void (*visit)(void *context, const struct member_move *move), void *context);

#endif
