/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The #if blocks of a source file. A compiled file is not a compiled hunk: whether a
 * config sees a block is asked of the real preprocessor, by marking each block.
 */
#ifndef PERFVET_CONFIGS_BLOCKS_H
#define PERFVET_CONFIGS_BLOCKS_H

#include "base/vec.h"

struct block {
	/* The directives that lead here, outermost first; "" for the file itself. */
	const char *conditions;
	const char *label; /* its own directive */
	unsigned int line; /* of that directive */
	size_t body; /* the offset at which its text starts */
};

struct line_owner {
	size_t block; /* the innermost */
	bool code; /* it has more than comments */
};

struct blocks {
	VEC(struct block) all; /* the first is the file itself */
	VEC(struct line_owner) lines; /* from 0 */
};

struct blocks blocks_scan(struct arena *arena, const char *text);
/* @text with a macro defined at the start of each block. */
char *blocks_mark(struct arena *arena, const struct blocks *blocks, const char *text);
/* Adds to @live the conditions of the blocks whose macros are in the output of "cc -E -dM". */
void blocks_live(struct arena *arena, const struct blocks *blocks, const char *macros,
		 struct strv *live);

#endif
