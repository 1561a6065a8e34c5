/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The structs whose definitions a series edits, by the text of the files that it touches.
 */
#ifndef PERFVET_STAGES_LAYOUT_EDITED_H
#define PERFVET_STAGES_LAYOUT_EDITED_H

#include "configs/scope.h"
#include "stages/layout/search.h"

struct definition_text {
	struct type_name name;
	const char *text;
};

struct edited_struct {
	struct type_name before, after; /* only their files can differ */
};

struct edited_structs {
	struct edited_struct *at;
	size_t n, cap;
};

/* The structs, unions and typedefs of either that @text defines at file scope, by name. Each value
 * is a struct definition_text. */
struct map definitions_in(struct arena *arena, const char *path, const char *text);
/* Those that are both in the base and at the tip. */
struct edited_structs edited_structs_find(struct arena *arena, const struct series_scope *scope);

#endif
