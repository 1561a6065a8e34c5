/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which file to compile for a struct. The text only nominates files: the compiler
 * has the last word.
 */
#ifndef PERFVET_STAGES_LAYOUT_LOCATE_H
#define PERFVET_STAGES_LAYOUT_LOCATE_H

#include "stages/layout/search.h"

struct type_name {
	const char *keyword, *name;
	const char *file; /* the end of its path; may be NULL */
};

/* The files that seem to define it, for any architecture. */
bool locate_type(struct arena *arena, struct source_search *search, const struct type_name *wanted,
		 struct strv *files, struct error *err);
/* The C files beside @header that include it. */
struct strv locate_includers(struct arena *arena, const struct source_search *search,
			     const char *header);

#endif
