// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/value.h"

#include <inttypes.h>

struct trace_value value_of_number(int64_t number)
{
	bool small = number >= 0 && number <= INT8_MAX;

	return (struct trace_value){ small ? VALUE_NUMBER : VALUE_OTHER,
				     .number = small ? number : 0 };
}

static bool has_target(const struct spots *targets, const struct spot *spot)
{
	vec_each(target, targets)
		if (target->bit == spot->bit && target->type == spot->type &&
		    target->spread == spot->spread && str_eq(target->name, spot->name))
			return true;
	return false;
}

bool value_join(struct arena *arena, struct trace_value *value, const struct trace_value *more)
{
	struct trace_value old = *value;

	if (more->kind == VALUE_UNSET)
		return false;
	if (value->kind == VALUE_UNSET)
		*value = (struct trace_value){ more->kind, more->number, .name = more->name };
	else if (value->kind != more->kind || value->number != more->number ||
		 !str_eq(value->name, more->name))
		*value = (struct trace_value){ VALUE_OTHER, .targets = value->targets };
	vec_each(spot, &more->targets) {
		if (value->targets.n < MAX_TARGETS && !has_target(&value->targets, spot))
			vec_push(arena, &value->targets, *spot);
	}
	value->carries = old.carries || more->carries;
	return value->kind != old.kind || value->carries != old.carries ||
	       value->targets.n != old.targets.n;
}

struct trace_value value_combine(enum ir_op op, const struct trace_value *left,
				 const struct trace_value *right)
{
	bool address = left->kind == VALUE_OBJECT || left->kind == VALUE_FUNCTION;

	if (left->kind == VALUE_UNSET || right->kind == VALUE_UNSET)
		return (struct trace_value){ .kind = VALUE_UNSET };
	/* The low bits of a pointer can hold flags, which a wide mask takes out again. */
	if (op == IR_OR || (op == IR_AND && right->kind != VALUE_NUMBER))
		return (struct trace_value){ VALUE_OTHER, .targets = left->targets };
	if (left->kind == VALUE_NUMBER && right->kind == VALUE_NUMBER)
		return value_of_number(op == IR_AND ?
					       left->number & right->number :
					       (left->number == right->number) == (op == IR_EQ));
	if (op != IR_AND && address && right->kind == VALUE_NUMBER && !right->number)
		return value_of_number(op == IR_NE);
	return (struct trace_value){ .kind = VALUE_OTHER };
}

void value_print(struct buf *text, const struct trace_value *value)
{
	buf_printf(text, " %d%d %" PRId64 " %s", value->kind, value->carries, value->number,
		   value->kind != VALUE_OTHER && value->name ? value->name : "");
	vec_each(target, &value->targets)
		buf_printf(text, " %" PRIu64 "%s%d%p", target->bit, target->name, target->spread,
			   (const void *)target->type);
}
