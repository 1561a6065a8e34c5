/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The few functions and declarations of a file that may allocate a struct or create
 * its cache. spatch then parses a page instead of the file, and its result stays
 * cached while the rest of the file changes.
 */
#ifndef PERFVET_STAGES_LAYOUT_EXCERPT_H
#define PERFVET_STAGES_LAYOUT_EXCERPT_H

#include "base/vec.h"

struct excerpt {
	const char *text; /* C: the declarations that it needs, then its own lines */
	const char *symbol; /* the function; NULL for a declaration */
	unsigned int first; /* the line of .text where its own lines start */
	unsigned int line; /* that line in the file */
};

struct excerpts {
	struct excerpt *at;
	size_t n, cap;
};

/* Whether a function hands out fresh memory. A wrapper such as perf_event_alloc() does not. */
bool is_allocator(const char *name);
struct excerpts excerpts_of(struct arena *arena, const char *text, const char *tag,
			    const char *cache);

#endif
