/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is known on one path: the values of places, and the ranges that the
 * conditions passed leave to unknown values. A state is copied by assignment.
 */
#ifndef PERFVET_CSRC_WALK_STATE_H
#define PERFVET_CSRC_WALK_STATE_H

#include "csrc/walk/term.h"
#include "csrc/walk/trail.h"

struct value_range {
	int64_t low, high;
	bool nonzero;
	uint64_t ones, zeros; /* the bits that are known */
};

struct entry {
	const struct term *key;
	union {
		const struct term *value; /* in .places */
		const struct value_range *range; /* in .facts */
	};
};

/* Sorted by key, and never changed in place. */
struct entries {
	const struct entry *at;
	size_t n;
};

struct path_state {
	struct entries places, facts;
	uint32_t marks; /* a rule's own record of the path; paths that differ here stay apart */
	struct tested tested;
	struct trail *trail; /* only in a walk that .keeps_trail */
	const struct term *value; /* just after a return or a call */
	const struct node *exit; /* the latest return statement */
};

struct path_states {
	struct path_state *at;
	size_t n, cap;
};

enum known_truth { KNOWN_FALSE, KNOWN_TRUE, NOT_KNOWN };

/* NULL if nothing was written there. */
const struct term *state_get(const struct path_state *state, const struct term *place);
void state_set(struct terms *terms, struct path_state *state, const struct term *place,
	       const struct term *value);
/* Forgets what was written to the members of @place. */
void state_clear_members(struct terms *terms, struct path_state *state, const struct term *place);
/* Forgets the temporaries, or all places, of the call at @frame. */
void state_leave(struct terms *terms, struct path_state *state, unsigned int frame, bool all);

struct value_range state_range(const struct path_state *state, const struct term *term);
enum known_truth state_truth(const struct path_state *state, const struct term *term);
void state_narrow(struct terms *terms, struct path_state *state, const struct term *term,
		  struct value_range range);
void state_assume(struct terms *terms, struct path_state *state, const struct term *term,
		  bool truth);

/* Moves @from to the end of @to. */
void states_take(struct arena *arena, struct path_states *to, struct path_states *from);
/*
 * Joins the states that agree on their local variables. If many are left, it joins
 * those that agree on the errors that they hold, which keeps the count polynomial.
 */
void states_merge(struct terms *terms, struct path_states *states);

#endif
