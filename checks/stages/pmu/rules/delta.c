// SPDX-License-Identifier: GPL-2.0-only
/* What a driver adds to event->count. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "count-mask",
		.severity = SEVERITY_ERROR,
		.summary = "A delta is not masked to the counter's width",
		.harm = "When a narrow counter wraps, the difference in 64 bits is negative, and the "
			"count goes back by a whole period.",
		.bad = "u64 now = readl(counter);\n"
		       "local64_add(now - prev, &event->count);",
		.good = "u64 now = readl(counter);\n"
			"local64_add((now - prev) & GENMASK_ULL(31, 0), &event->count);",
		.cure = "Mask the difference, not its operands, to the width of the counter.",
	},
	{
		.id = "count-prev",
		.severity = SEVERITY_ERROR,
		.flags = RULE_MISSING_CODE,
		.summary = "A delta is added, and prev_count is not advanced",
		.harm = "Each read adds the whole interval since the start again.",
		.bad = "prev = local64_read(&hwc->prev_count);\n"
		       "local64_add(now - prev, &event->count);",
		.good = "prev = local64_xchg(&hwc->prev_count, now);\n"
			"local64_add(now - prev, &event->count);",
		.cure = "Store the value that was read in prev_count.",
	},
};

#define STORES \
	"local64_set local64_xchg local64_cmpxchg local64_try_cmpxchg local64_add local64_sub"
#define MAX_HOPS 4

static bool is_prev_count(const struct node *value)
{
	return value_source(value, NODE_MEMBER, "prev_count");
}

/* The one value of a local; NULL if it has several, as when a wrap is made up for. */
static const struct node *only_value(const struct node *variable, const struct node **mask)
{
	const struct node *function = node_holder(variable), *value = node_last(variable);

	if (node_is_null(value))
		value = NULL;
	node_walk(node, function) {
		if (node->kind != NODE_ASSIGN || node_kid(node, 0)->local != variable)
			continue;
		if (str_eq(node->text, "&="))
			*mask = node_last(node);
		else if (value || !str_eq(node->text, "="))
			return NULL;
		else
			value = node_last(node);
	}
	return value;
}

/* The subtraction that @value comes from, and in @kept how many of its bits get there. */
static const struct node *difference(struct c_program *program, const struct node *value,
				     unsigned int *kept, int hops)
{
	const struct node *mask = NULL, *next = NULL;
	unsigned int bits = program_type(program, value).bits;
	int64_t number;

	if (!value || !hops)
		return NULL;
	*kept = bits && bits < *kept ? bits : *kept;
	if (node_is(value, NODE_BINARY, "-"))
		return value;
	if (value->kind == NODE_CAST) {
		next = node_kid(value, 0);
	} else if (value->kind == NODE_NAME && value->local) {
		next = only_value(value->local, &mask);
	} else if (value->kind == NODE_BINARY && strchr("&*", *value->text)) {
		next = node_kid(value, !is_prev_count(node_kid(value, 0)));
		mask = *value->text == '&' ? node_kid(value, !next->position) : NULL;
	}
	/* A mask that is no constant is taken to fit. */
	bits = !mask					? 64 :
	       program_constant(program, mask, &number) ? program_width(program, mask) :
							  0;
	*kept = bits < *kept ? bits : *kept;
	return difference(program, next, kept, hops - 1);
}

/* Whether the function tells a wrap by comparing the two values, or counts up to it. */
static bool makes_up_for_wrap(const struct c_program *program, const struct node *delta)
{
	const struct node *function = node_holder(delta);
	int64_t number;

	if (program_constant(program, node_kid(delta, 0), &number))
		return true;
	code_each_call(add, function)
		if (node_calls(add, "local64_add") &&
		    program_constant(program, node_argument(add, 0), &number))
			return true;
	node_walk(node, function)
		if (node->kind == NODE_BINARY && name_in(node->text, "< <= > >=") &&
		    (is_prev_count(node_kid(node, 0)) || is_prev_count(node_kid(node, 1))))
			return true;
	return false;
}

static void check_mask(struct pmu_ctx *ctx, const struct node *add)
{
	unsigned int kept = 64, width;
	const struct node *delta =
		difference(&ctx->program, node_argument(add, 0), &kept, MAX_HOPS);

	if (!delta || !is_prev_count(delta) || makes_up_for_wrap(&ctx->program, delta))
		return;
	/* A counter may count down. */
	width = program_width(&ctx->program, node_kid(delta, !is_prev_count(node_last(delta))));
	if (width && width < kept)
		pmu_emit(ctx, (struct pmu_report){ .rule = "count-mask", .at = delta },
			 "the counter has %u bits, but %u bits of this difference are counted",
			 width, kept);
}

static bool stores_prev_count(struct pmu_ctx *ctx, const struct node *function)
{
	struct nodes code = program_reach(&ctx->program, function);

	vec_each(part, &code) {
		node_walk(node, *part) {
			const struct node *target = NULL;

			if (node_calls(node, STORES))
				target = node_argument(
					node, name_in(node->text, "local64_add local64_sub"));
			if (target &&
			    (node_find(target, NODE_MEMBER, "prev_count") || target->local))
				return true;
		}
	}
	return false;
}

static void check_prev(struct pmu_ctx *ctx, const struct node *add)
{
	const struct node *function = node_holder(add);
	const struct nodes *callers = code_callers(ctx, function);
	bool left_to_callers = callers->n;

	if (!is_prev_count(node_argument(add, 0)) || stores_prev_count(ctx, function))
		return;
	vec_each(caller, callers)
		left_to_callers &= stores_prev_count(ctx, *caller);
	vec_each(store, program_stores(&ctx->program, "read"))
		left_to_callers &= program_function(&ctx->program, store_value(*store)) != function;
	if (!left_to_callers)
		pmu_emit(ctx, (struct pmu_report){ .rule = "count-prev", .at = add },
			 "the distance from prev_count is added, but prev_count stays as it was");
}

static void check_code(struct pmu_ctx *ctx, const struct node *root)
{
	code_each_call(call, root) {
		if (!node_calls(call, "local64_add") ||
		    !node_is(node_bare(node_argument(call, 1)), NODE_MEMBER, "count"))
			continue;
		check_mask(ctx, call);
		check_prev(ctx, call);
	}
}

PMU_RULES(rules, .for_code = check_code)
