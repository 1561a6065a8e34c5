/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a variable of the IR may hold, as far as it matters to following one object.
 */
#ifndef PERFVET_STAGES_LAYOUT_VALUE_H
#define PERFVET_STAGES_LAYOUT_VALUE_H

#include "base/str.h"
#include "stages/layout/spot.h"

/* Beyond this many, a pointer is taken for one that steps through memory in a loop. */
#define MAX_TARGETS 8

enum value_kind {
	VALUE_UNSET, /* no instruction that can run has given it one yet */
	VALUE_OBJECT, /* certainly a pointer into the object */
	VALUE_NUMBER,
	VALUE_FUNCTION,
	VALUE_LOCAL, /* the address of a variable, which may hold a pointer to the object */
	VALUE_OTHER, /* anything, and so perhaps one of .targets */
};

struct trace_value {
	enum value_kind kind;
	int64_t number;
	const char
		*name; /* of the function or the variable; for VALUE_OTHER, where it was loaded */
	struct spots targets;
	bool carries; /* it is, or points to, a variable that holds a pointer to the object */
};

/* Only a number that no cast can change is kept. */
struct trace_value value_of_number(int64_t number);
/* Widens @value to include @more, and returns whether it grew. */
bool value_join(struct arena *arena, struct trace_value *value, const struct trace_value *more);
/* The result of IR_AND, IR_OR, IR_EQ or IR_NE. */
struct trace_value value_combine(enum ir_op op, const struct trace_value *left,
				 const struct trace_value *right);
/* Equal values give equal text. */
void value_print(struct buf *text, const struct trace_value *value);

#endif
