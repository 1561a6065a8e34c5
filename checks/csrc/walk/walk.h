/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Walks every path of a function, into its helpers and through its ops pointers.
 * A rule asks "what if": its hooks give the inputs their values, stand in for
 * kernel calls, and mark the paths; then it reads how each path returned.
 *
 * Two rounds stand for any number, of a loop and of a backward goto. An #if is a branch.
 */
#ifndef PERFVET_CSRC_WALK_WALK_H
#define PERFVET_CSRC_WALK_WALK_H

#include "csrc/program.h"
#include "csrc/walk/state.h"

#define WALK_MAX_ARGUMENTS 10

struct walk;

struct call {
	const struct node *node;
	const char *name;
	/* Those that the call lacks are unknown values. */
	const struct term *arguments[WALK_MAX_ARGUMENTS];
};

/* Any of these may be NULL. */
struct hooks {
	/* The first value of @place, which the expression @node reads; NULL for unknown. */
	const struct term *(*load)(struct walk *walk, const struct term *place,
				   const struct node *node);
	void (*store)(struct walk *walk, struct path_state *state, const struct term *place,
		      const struct node *node);
	/* True if it stood in for the call, by walk_result() for each outcome. */
	bool (*call)(struct walk *walk, struct path_state *state, const struct call *call);
	/* Before each round of a loop, from 0. Says whether the body runs. */
	enum known_truth (*loop)(struct walk *walk, struct path_state *state,
				 const struct node *node, int round);
	/* A condition, without its negations, has been found to be @truth. */
	void (*decide)(struct walk *walk, struct path_state *state, const struct term *term,
		       bool truth);
	/*
	 * Whether the error @number, which is being returned, keeps its .node and .tested. Paths
	 * that return errors which are told apart so cannot be joined.
	 */
	bool (*traces)(struct walk *walk, int64_t number, struct tested tested);
	/* At each operator, index, member and assignment, once its operands have their values. */
	void (*visit)(struct walk *walk, struct path_state *state, const struct node *node);
};

struct walk {
	struct terms terms;
	struct c_program *program;
	const struct hooks *hooks;
	void *context;
	/* What an unknown call computes from the object .subject has the bits .subject_reads. */
	const struct term *subject;
	uint8_t subject_reads;
	/*
	 * If set, the names that the hooks react to. A large callee that has none of
	 * them, in all that it leads to, is taken for an unknown function.
	 */
	const char *interests;
	size_t large; /* that size, in nodes; 0 for the usual one */
	/* Always enter a callee that is passed this object, even if it has none of .interests. */
	const struct term *guest;
	bool keeps_trail;
	const char *gap; /* why paths were dropped; NULL if none was */

	struct frame *frame;
	struct path_states *outcomes;
	unsigned long steps;
	unsigned int nesting;
};

/* Everything that the walk makes lives in @arena. */
struct walk *walk_new(struct arena *arena, struct c_program *program, const struct hooks *hooks,
		      void *context);
/* The state at each return, with its .value and .exit. @arguments ends with NULL. */
struct path_states walk_function(struct walk *walk, const struct node *function,
				 struct path_state start, const struct term *const *arguments);

/* For hooks. */
void walk_result(struct walk *walk, struct path_state state, const struct term *value);
const struct term *walk_value(struct walk *walk, const struct path_state *state,
			      const struct node *node);
const struct term *walk_place(struct walk *walk, const struct path_state *state,
			      const struct node *node);
/* An error made at @node. */
const struct term *walk_error(struct walk *walk, const struct node *node, int number);
/* Splits @state by the truth of @term. */
void walk_split(struct walk *walk, struct path_state state, const struct term *term,
		struct path_states *yes, struct path_states *no);

#endif
