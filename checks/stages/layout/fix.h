/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What would make a broken statement hold. Each edit that is offered was tried on
 * a copy of the struct, laid out again, and tested at every start.
 */
#ifndef PERFVET_STAGES_LAYOUT_FIX_H
#define PERFVET_STAGES_LAYOUT_FIX_H

#include "stages/layout/constraint.h"

/* Sentences, or NULL if there is nothing more exact to say than the rule does. */
const char *fix_lines(struct arena *arena, const struct statement *statement,
		      const struct type *type, const struct placement *placement);
/* Statements that hold, and that no advice may break. */
struct held_statements {
	struct held_statement {
		const struct statement *statement;
		const struct placement *placement;
	} * at;
	size_t n, cap;
};

bool statements_hold(const struct held_statements *held, const struct type *type);
/* A move of some of @members, which the series put there, that makes @broken hold; or NULL. */
const char *fix_by_moving(struct arena *arena, const struct held_statement *broken,
			  const struct type *type, const struct strv *members,
			  const struct held_statements *held);
/* "Move ... ." */
const char *fix_sentence(struct arena *arena, const char *text);
/* As fix_lines(), for a struct that is too large or has too many holes. */
const char *fix_holes(struct arena *arena, const struct type *type);

#endif
