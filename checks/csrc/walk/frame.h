/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the parts of the walk share. Each takes a set of states across one node.
 */
#ifndef PERFVET_CSRC_WALK_FRAME_H
#define PERFVET_CSRC_WALK_FRAME_H

#include "csrc/walk/walk.h"

/* States on their way to a label or a case. */
struct jump {
	const char *label;
	const struct node *to;
	struct states states;
};

struct frame {
	const struct node *function;
	struct frame *caller;
	uint8_t depth;
	struct states returned;
	struct states *breaks, *continues;
	VEC(struct jump) jumps;
};

/* value.c: the temporary that holds the result of a call, "?:", "&&" or "||". */
const struct term *walk_temp(struct walk *walk, const struct node *node);
const struct term *walk_local(struct walk *walk, const struct node *variable);

/* effect.c: runs the calls and assignments in @node, after which walk_value() can read it. */
void walk_effects(struct walk *walk, const struct node *node, struct states *states);
void walk_branch(struct walk *walk, const struct node *node, struct states *states,
		 struct states *yes, struct states *no);
void walk_store(struct walk *walk, struct state *state, const struct node *target,
		const struct term *value);

/* call.c */
void walk_call(struct walk *walk, const struct node *node, struct states *states);

/* flow.c */
void walk_statement(struct walk *walk, const struct node *node, struct states *states);
/* Ends @states with the value of @expression, which may be NULL. */
void walk_return(struct walk *walk, const struct node *node, const struct node *expression,
		 struct states *states);

#endif
