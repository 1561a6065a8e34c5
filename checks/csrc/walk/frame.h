/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the parts of the walk share. Each takes a set of states across one node.
 */
#ifndef PERFVET_CSRC_WALK_FRAME_H
#define PERFVET_CSRC_WALK_FRAME_H

#include "csrc/walk/walk.h"

/* States on their way to a label or a case. */
struct jump {
	const struct node *from; /* the goto, or the case itself */
	bool backward;
	struct path_states states;
};

struct frame {
	const struct node *function;
	struct frame *caller;
	uint8_t depth;
	struct path_states returned;
	struct path_states *breaks, *continues;
	VEC(struct jump) jumps;
	struct nodes cleanups; /* each NODE_CLEANUP that was passed */
	unsigned int compounds; /* within "({ })", the temporaries around it stay */
};

/* value.c: the temporary that holds the result of a call, "?:", "&&" or "||". */
const struct term *walk_temp(struct walk *walk, const struct node *node);
const struct term *walk_local(struct walk *walk, const struct node *variable);

/* The first value of @place, or the latest that was written there. @node reads it. */
const struct term *walk_load(struct walk *walk, const struct path_state *state,
			     const struct term *place, const struct node *node);

/* effect.c: runs the calls and assignments in @node, after which walk_value() can read it. */
void walk_effects(struct walk *walk, const struct node *node, struct path_states *states);
void walk_branch(struct walk *walk, const struct node *node, struct path_states *states,
		 struct path_states *yes, struct path_states *no);
/* As walk_split(), for the @term that the condition or case label @node tests. */
void walk_test(struct walk *walk, struct path_state state, const struct node *node,
	       const struct term *term, struct path_states *yes, struct path_states *no);
void walk_store(struct walk *walk, struct path_state *state, const struct node *target,
		const struct term *value);
/* Gives @place the value, or the fields in braces, of @holder. */
void walk_initialise(struct walk *walk, struct path_state *state, const struct term *place,
		     const struct node *holder);

/* call.c */
void walk_call(struct walk *walk, const struct node *node, struct path_states *states);

/* flow.c */
void walk_statement(struct walk *walk, const struct node *node, struct path_states *states);
/* Walks the body of the frame's function, until each state has returned. */
void walk_body(struct walk *walk, struct path_states *states);
/* Keeps the states in which the tests of @ifdef can hold, and moves the rest to @others. */
void walk_ifdef(struct walk *walk, const struct ifdef *ifdef, struct path_states *states,
		struct path_states *others);

#endif
