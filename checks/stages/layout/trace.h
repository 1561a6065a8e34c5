/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Follows one object through a function and those that it calls, and notes what they touch.
 */
#ifndef PERFVET_STAGES_LAYOUT_TRACE_H
#define PERFVET_STAGES_LAYOUT_TRACE_H

#include "ir/program.h"
#include "stages/layout/spot.h"

/*
 * Of the ways through a function that take no unlikely() branch: it is on all, on some, or on
 * none of them. USUALLY is SOMETIMES, where gcc guesses that most calls go that way.
 */
enum frequency { NEVER, RARELY, SOMETIMES, USUALLY, ALWAYS };

struct touch {
	const char *name; /* as in a contract */
	struct byte_span bytes;
	enum frequency when, written;
	const char *by; /* a function that does it */
};

enum call_kind {
	CALL_INDIRECT,
	CALL_UNKNOWN, /* no file that was compiled has the function */
	CALL_OPAQUE, /* likewise, and it is given an opaque member, which it is taken to write */
	CALL_WEAK, /* it was followed, and another file may override it */
	CALL_ASM,
	CALL_STORED, /* no call: the pointer goes into memory that is not followed */
	CALL_OFFSET, /* likewise: an unknown number of bytes is added to it */
};

/* A call that is given the object, and was not followed. */
struct open_call {
	enum call_kind kind;
	const char *name, *in;
	enum frequency when;
};

struct trace {
	struct map touches; /* by name: a struct touch */
	struct map calls; /* each a struct open_call */
	struct map files; /* those whose functions it entered */
	bool any_object; /* the function is given none, so each one that it reaches counts */
	const char *unreadable; /* why it is incomplete; else NULL */
};

/* It compiles nothing: see .calls for what is missing. Lives as long as the arena of @root. */
struct trace trace_function(struct spot_root *root, const struct ir_program *program,
			    const struct ir_function *function);
/* Adds the touches and calls of @more, as if it ran at most @when. */
void trace_merge(struct arena *arena, struct trace *trace, const struct trace *more,
		 enum frequency when);

#endif
