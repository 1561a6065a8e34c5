// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/expand.h"

static bool is_on_path(const struct code_path *path, const struct touch *member)
{
	if (path->filter == PATH_READS || path->filter == PATH_WRITES)
		return member->when > RARELY &&
		       (member->written > RARELY) == (path->filter == PATH_WRITES);
	if (path->filter == PATH_ALWAYS)
		return member->when == ALWAYS;
	return member->when >= (path->filter == PATH_USUAL ? USUALLY : SOMETIMES);
}

static bool expand_operand(struct arena *arena, const struct operand *operand, path_tracer *trace,
			   void *context, struct operand *traced)
{
	traced->text = operand->text;
	vec_each(range, &operand->ranges) {
		const struct footprint *footprint =
			range->path ? trace(context, range->path) : NULL;

		if (range->path && !footprint)
			return false;
		if (!footprint)
			vec_push(arena, &traced->ranges, *range);
		for (size_t i = 0; footprint && i < footprint->members.n; i++)
			if (is_on_path(range->path, &footprint->members.at[i]))
				*vec_add(arena, &traced->ranges) =
					(struct member_range){ footprint->members.at[i].name,
							       .path = range->path };
	}
	return true;
}

const struct statement *statement_expand(struct arena *arena, const struct statement *statement,
					 path_tracer *trace, void *context)
{
	struct statement *expanded = arena_make(arena, struct statement);

	*expanded = *statement;
	expanded->operands.at = NULL;
	expanded->operands.n = expanded->operands.cap = 0;
	vec_each(operand, &statement->operands)
		if (!expand_operand(arena, operand, trace, context,
				    vec_add(arena, &expanded->operands)))
			return NULL;
	return expanded;
}
