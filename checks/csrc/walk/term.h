/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Symbolic values and places. Equal terms are one object, so pointers compare.
 * A place that nothing wrote to stands for its own first value.
 */
#ifndef PERFVET_CSRC_WALK_TERM_H
#define PERFVET_CSRC_WALK_TERM_H

#include "csrc/syntax.h"

/*
 * A rule may give each of its inputs a bit. The .reads of a term then tells which inputs it was
 * computed from. The bits from DETAIL_SHIFT up only name an input: no path stays apart for them.
 */
#define DETAIL_SHIFT 8

struct input_bits {
	uint8_t shallow; /* these do not pass from a pointer to what it points at */
	uint8_t each,
		any; /* paths stay apart if only one has tested one of .each, or any of .any */
};

/* What the conditions on a path have read. */
struct tested {
	uint8_t seen; /* all of them */
	uint8_t guard; /* the latest */
	uint8_t prior; /* those before the latest */
	uint32_t detail; /* the detail bits of the operand that decided the latest */
};

#define MAX_ERRNO 4095
/* For a hook's call that fails with no errno in particular. It may equal any other. */
#define WALK_OTHER_ERRNO 4000

enum term_kind {
	TERM_CONST, /* .number; an errno has the .node that made it */
	TERM_NAME, /* .name: a global, or a constant of unknown value */
	TERM_STRANGER, /* a pointer that equals no other */
	TERM_FUNCTION, /* .node */
	TERM_LOCAL, /* the variable .node */
	TERM_TEMP, /* holds the value of the expression .node */
	TERM_MEMBER, /* .left . .name */
	TERM_INDEX, /* .left [ .right ] */
	TERM_DEREF,
	TERM_ADDRESS,
	TERM_OP, /* .left .name .right; comparisons are only "==", "<" and "!" */
	TERM_RESULT, /* of the call .node, told apart by .number */
	TERM_FRESH, /* unknown, told apart by .number */
};

struct term {
	enum term_kind kind;
	uint32_t reads;
	uint8_t frame; /* of a place on the stack: the depth of its call, from 1 */
	bool returned; /* an error that has been returned, after the tests in .tested */
	struct tested tested;
	const char *name;
	int64_t number;
	const struct term *left, *right;
	const struct node *node;
	uint32_t id;
	uint32_t height; /* of the tree below it */
};

struct terms {
	struct arena *arena;
	const struct term **table;
	size_t size;
	uint32_t count;
	int64_t serial;
	struct input_bits inputs;
	size_t patience; /* if set, states_merge() joins by the marks alone beyond this many paths */
	bool lost_errors; /* states_merge() had to join paths that hold different errors */
};

const struct term *term_make(struct terms *terms, struct term term);
const struct term *term_const(struct terms *terms, int64_t number, unsigned int reads);
const struct term *term_name(struct terms *terms, const char *name);
const struct term *term_fresh(struct terms *terms, unsigned int reads);
const struct term *term_reading(struct terms *terms, const struct term *term, unsigned int reads);
const struct term *term_member(struct terms *terms, const struct term *object, const char *name);
const struct term *term_deref(struct terms *terms, const struct term *pointer);
const struct term *term_address(struct terms *terms, const struct term *place);
const struct term *term_not(struct terms *terms, const struct term *term);
/* Folds constants. @op is a binary operator of C, or any name for a pure function. */
const struct term *term_op(struct terms *terms, const char *op, const struct term *left,
			   const struct term *right);

/* The object that a place, or an address, lies in. */
const struct term *term_root(const struct term *term);
bool term_is_op(const struct term *term, const char *op);
bool term_is_error(const struct term *term);
/* Whether @term is an errno of either sign, or arithmetic on one. */
bool term_holds_errno(const struct term *term);
/* Whether these are two errors, and just one is WALK_OTHER_ERRNO. */
bool term_errors_may_agree(const struct term *left, const struct term *right);
uint64_t hash_mix(uint64_t hash, uint64_t value);

#endif
