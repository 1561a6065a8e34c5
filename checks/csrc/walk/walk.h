/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Walks every path of a function, into its helpers and through its ops pointers.
 * A rule asks "what if": its hooks give the inputs their values, stand in for
 * kernel calls, and mark the paths; then it reads how each path returned.
 *
 * A loop runs at most twice and a backward goto ends its path. Both arms of an
 * #ifdef are taken, one after the other.
 */
#ifndef PERFVET_CSRC_WALK_WALK_H
#define PERFVET_CSRC_WALK_WALK_H

#include "csrc/program.h"
#include "csrc/walk/state.h"

#define WALK_MAX_ARGUMENTS 8
/* A value of its own for each errno that a rule need not tell from the others. */
#define WALK_ENOENT 2
#define WALK_OTHER_ERRNO 4000

/* Values of the core's constants. */
enum {
	TYPE_HARDWARE,
	TYPE_SOFTWARE,
	TYPE_TRACEPOINT,
	TYPE_HW_CACHE,
	TYPE_RAW,
	TYPE_BREAKPOINT,
	TYPE_MAX,
};
enum { CONTEXT_INVALID = -1, CONTEXT_HW, CONTEXT_SW };
#define ATTACH_TASK 4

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
	void (*store)(struct walk *walk, struct state *state, const struct term *place,
		      const struct node *node);
	/* True if it stood in for the call, by walk_result() for each outcome. */
	bool (*call)(struct walk *walk, struct state *state, const struct call *call);
	/* Before each round of a loop, from 0. Says whether the body runs. */
	enum truth (*loop)(struct walk *walk, struct state *state, const struct node *node,
			   int round);
	/* A condition, without its negations, has been found to be @truth. */
	void (*decide)(struct walk *walk, struct state *state, const struct term *term, bool truth);
};

struct walk {
	struct terms terms;
	struct program *program;
	const struct hooks *hooks;
	void *context;
	/* The event in question: what a call computes from it counts as READS_OTHER. */
	const struct term *subject;
	/*
	 * If set, the names that the hooks react to. A large callee that has none of
	 * them, in all that it leads to, is taken for an unknown function.
	 */
	const char *interests;
	const struct term *guest; /* but a callee that is given this object is entered */
	/* Paths that return errors which are told apart cannot be joined. */
	enum {
		ERRORS_ALL,
		ERRORS_EARLY, /* -ENOENT, and those that come before the second test of the config */
		ERRORS_NONE,
	} errors;
	bool exhausted; /* there were too many paths, and some were dropped */

	struct frame *frame;
	struct states *outcomes;
	unsigned long steps;
	unsigned int expansions;
};

/* Everything that the walk makes lives in @arena. */
struct walk *walk_new(struct arena *arena, struct program *program, const struct hooks *hooks,
		      void *context);
/* The state at each return, with its .value and .exit. @arguments ends with NULL. */
struct states walk_function(struct walk *walk, const struct node *function, struct state start,
			    const struct term *const *arguments);

/* For hooks. */
void walk_result(struct walk *walk, struct state state, const struct term *value);
const struct term *walk_value(struct walk *walk, const struct state *state,
			      const struct node *node);
const struct term *walk_place(struct walk *walk, const struct state *state,
			      const struct node *node);
/* An error made at @node. */
const struct term *walk_error(struct walk *walk, const struct node *node, int number);
/* Splits @state by the truth of @term. */
void walk_split(struct walk *walk, struct state state, const struct term *term, struct states *yes,
		struct states *no);
/* The value of one of the core's constants. */
bool walk_constant(const char *name, int64_t *value);

#endif
