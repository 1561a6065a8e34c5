// SPDX-License-Identifier: GPL-2.0-only
/* Bits that are lost, or kept, in the making of a register's value. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "shift-width",
		.severity = SEVERITY_WARNING,
		.summary = "A value is shifted or kept in 32 bits, and used in 64",
		.harm = "Bits from 32 up are lost, and bit 31 of an int spreads over them. A long has 32 "
			"bits on 32-bit kernels. A shift is reported only if its count, or its "
			"operand, is known to be large enough for that.",
		.bad = "u64 mask = (1 << demo->counter_width) - 1;",
		.good = "u64 mask = GENMASK_ULL(demo->counter_width - 1, 0);",
		.cure = "Use BIT_ULL() or GENMASK_ULL(), or cast the operand to u64 first.",
	},
	{
		.id = "field-stale",
		.severity = SEVERITY_WARNING,
		.summary = "A field is ORed into a register's old value, and was not cleared",
		.harm = "The bits of the event before stay set, so the counter counts something else.",
		.bad = "value = readl(control);\n"
		       "value |= FIELD_PREP(DEMO_EVENT, id);",
		.good = "value = readl(control) & ~DEMO_EVENT;\n"
			"value |= FIELD_PREP(DEMO_EVENT, id);",
		.cure = "Clear the field first, or use FIELD_MODIFY().",
	},
};

#define PAGE_BITS 12

static bool is_wide(struct c_type type, struct c_type shifted)
{
	return type.bits == 64 && !(type.is_long && shifted.is_long);
}

/* Whether the value of @node, of the type @shifted, is widened on its way. */
static bool is_widened(struct c_program *program, const struct node *node, struct c_type shifted)
{
	const struct node *user = node->parent, *helper;

	switch (user->kind) {
	case NODE_BINARY:
		if (name_in(user->text, "<< >> && || ,"))
			return false;
		return is_wide(program_type(program, node_kid(user, !node->position)), shifted) ||
		       (!user->text[1] && !strchr("<>", *user->text) &&
			is_widened(program, user, shifted));
	case NODE_UNARY:
	case NODE_CHOICE:
		return *user->text != '!' && !is_condition(node) &&
		       is_widened(program, user, shifted);
	case NODE_ASSIGN:
	case NODE_VARIABLE:
	case NODE_CAST:
		return is_wide(program_type(program, user), shifted);
	case NODE_RETURN:
		return is_wide(program_type(program, node_holder(user)), shifted);
	case NODE_CALL:
		helper = program_function(program, node_kid(user, 0));
		if (helper && node->position && node->position < helper->kids.n)
			return is_wide(program_type(program, node_kid(helper, node->position - 1)),
				       shifted);
		return name_in(user->text,
			       "writeq* iowrite64* lo_hi_writeq* local64_* wrmsrl wrmsrq");
	default:
		return false;
	}
}

/* Code under such an #if may be for 64 bits only. */
static bool is_for_one_width(const struct ifdef *ifdef)
{
	while (ifdef && !strstr(ifdef->test, "64") && !strstr(ifdef->test, "32") &&
	       !str_eq(ifdef->test, "CONFIG_ARM"))
		ifdef = ifdef->outer;
	return ifdef;
}

/* How many counters the file's tables of events have room for; 0 if it has none. */
static int64_t most_counters(struct c_program *program, const struct node *function)
{
	int64_t most = 0, length;

	vec_each(top, &function->file->top) {
		node_walk(node, *top)
			if (node->kind == NODE_INDEX &&
			    str_eq(program_tag(program, node), "perf_event") &&
			    program_length(program, node_kid(node, 0), &length) && length > most)
				most = length;
	}
	return most;
}

/* The bound that a loop around @use gives to its local, less one. */
static int64_t loop_bound(struct c_program *program, const struct node *use)
{
	int64_t bound;

	for (const struct node *loop = use; loop; loop = loop->parent) {
		const struct node *test = node_kid(loop, 1);

		if (loop->kind == NODE_EACH && str_ends(loop->text, "_bit") &&
		    node_kid(loop, 0)->local == use->local &&
		    program_constant(program, node_kid(loop, 2), &bound))
			return bound - 1;
		if (loop->kind == NODE_FOR && test->kind == NODE_BINARY &&
		    name_in(test->text, "< <=") && node_kid(test, 0)->local == use->local &&
		    program_constant(program, node_last(test), &bound))
			return bound - !test->text[1];
	}
	return -1;
}

/* The length of a table of events that the local @variable indexes; 0 if there is none. */
static int64_t indexed_length(struct c_program *program, const struct node *variable)
{
	const struct node *function = node_holder(variable);
	int64_t length;

	node_walk(node, function)
		if (node->kind == NODE_INDEX && node_last(node)->local == variable &&
		    str_eq(program_tag(program, node), "perf_event") &&
		    program_length(program, node_kid(node, 0), &length))
			return length;
	return 0;
}

/* Whether an "if" before or around @count compares it. */
static bool is_guarded(const struct node *count)
{
	const struct node *function = node_holder(count);

	for (const struct node *node = function; node != count; node = node_next(node, function))
		if (same_spelling(node, count) && name_in(node->parent->text, "< <= > >=") &&
		    node->parent->parent->kind != NODE_FOR &&
		    !value_source(count, NODE_CALL, FINDS_BIT))
			return true;
	return false;
}

/* The highest value that @count is known to reach; -1 if nothing tells. */
static int64_t highest_count(struct c_program *program, const struct node *count, int hops)
{
	const struct node *member = value_source(count, NODE_MEMBER, "*");
	int64_t most = -1, value;

	if (program_constant(program, count, &value))
		return value;
	if (node_is(count, NODE_NAME, "PAGE_SHIFT"))
		return PAGE_BITS;
	if (is_guarded(count))
		return -1;
	if (count->local && loop_bound(program, count) >= 0)
		return loop_bound(program, count);
	if (count->local && indexed_length(program, count->local))
		return indexed_length(program, count->local) - 1;
	if (count->local && count->local->parent->kind == NODE_FUNCTION && hops) {
		vec_each(call, program_calls(program, count->local->parent->text)) {
			const struct node *given = node_argument(*call, count->local->position);

			value = given && (*call)->file == count->file &&
						!is_for_one_width(given->ifdef) ?
					highest_count(program, given, hops - 1) :
					-1;
			most = value > most ? value : most;
		}
		return most;
	}
	if (!member || (count->kind != NODE_NAME && count != member))
		return -1;
	if (str_eq(member->text, "idx") && str_eq(program_owner(program, member), "hw_perf_event"))
		return most_counters(program, node_holder(count)) - 1;
	vec_each(store, program_stores(program, member->text))
		if (program_slot(program, member) &&
		    program_slot(program, *store) == program_slot(program, member) &&
		    program_constant(program, store_value(*store), &value) && value > most)
			most = value;
	return most;
}

/* A driver that makes a 64-bit mask of so many bits expects that there can be more than 32. */
static bool is_mask_width(const struct node *count)
{
	const struct node *function = node_holder(count);

	node_walk(node, function)
		if (node_is(node, NODE_BINARY, "<<") &&
		    node_is(node_kid(node, 0), NODE_NUMBER, "2ULL") &&
		    same_spelling(node_kid(node_last(node), 0), count))
			return true;
	return false;
}

/* "(1 << n) - 1", with an n that the hardware or the firmware chose. */
static bool makes_mask(struct c_program *program, const struct node *shift,
		       const struct node *count)
{
	const struct node *member = value_source(count, NODE_MEMBER, "*");

	if (!member || !node_is(shift->parent, NODE_BINARY, "-") ||
	    !node_is(node_last(shift->parent), NODE_NUMBER, "1"))
		return false;
	vec_each(store, program_stores(program, member->text))
		if ((*store)->file == shift->file &&
		    program_width(program, store_value(*store)) < 5)
			return false;
	return !is_guarded(count);
}

/* Whether @shift, which is made in @type, is known to need more than that. */
static bool loses_bits(struct c_program *program, const struct node *shift, struct c_type type)
{
	const struct node *operand = node_kid(shift, 0), *count = node_last(shift);
	int64_t most = highest_count(program, count, 2), width = program_width(program, operand),
		number;
	bool fixed = program_constant(program, count, &number);

	/* The compiler of a 32-bit kernel refuses a constant that is too large for a long. */
	if (type.is_long && fixed)
		return false;
	if (most >= 32)
		return true;
	if (program_constant(program, operand, &number))
		return most >= 0 ? !fixed && most + width > 32 - type.is_signed :
				   is_mask_width(count) ||
					   (!type.is_long && makes_mask(program, shift, count));
	/* A variable of 32 bits is seldom full, but a count of pages can be. */
	return !type.is_long && most + width > 32 &&
	       ((fixed && width < 32) ||
		(type.is_signed && node_is(count, NODE_NAME, "PAGE_SHIFT")));
}

static void check_shift(struct pmu_ctx *ctx, const struct node *shift)
{
	struct c_type type = program_type(&ctx->program, shift);
	int64_t count;
	bool undefined = program_constant(&ctx->program, node_last(shift), &count) && count >= 32;

	if (!type.bits || (type.bits == 64 && !type.is_long) ||
	    (!undefined && !is_widened(&ctx->program, shift, type)) ||
	    !loses_bits(&ctx->program, shift, type))
		return;
	if (!type.is_long)
		pmu_emit(ctx, (struct pmu_report){ .rule = "shift-width", .at = shift },
			 "this shift is made in 32 bits, and loses bits before it is widened");
	else if (!is_for_one_width(shift->ifdef) &&
		 file_may_be_32_bit(ctx->sources, shift->file->path))
		pmu_emit(ctx, (struct pmu_report){ .rule = "shift-width", .at = shift },
			 "this shifts a long, which has 32 bits on a 32-bit kernel, into 64 bits");
}

/* The upper half of a value that has been cut to 32 bits on its way. */
static void check_upper_half(struct pmu_ctx *ctx, const struct node *use)
{
	const struct node *value = node_kid(use, 0);
	int64_t count;

	if (program_constant(&ctx->program, node_last(use), &count) && count >= 32 &&
	    value_source(value, NODE_CALL, "*") && program_width(&ctx->program, value) <= 32 &&
	    !program_type(&ctx->program, value).is_signed && !is_for_one_width(use->ifdef))
		pmu_emit(ctx, (struct pmu_report){ "shift-width", use, .key = "upper half" },
			 "this value has only 32 bits by now, so its upper half is always 0");
}

/* Whether the latest plain assignment to @variable before @node is of a register's value, as it is. */
static bool holds_register(struct c_program *program, const struct node *variable,
			   const struct node *node, const struct node *mask)
{
	const struct node *function = node_holder(node);
	int64_t field = 0, cleared;
	bool holds = false;

	program_constant(program, mask, &field);
	for (const struct node *at = function; at != node; at = node_next(at, function)) {
		bool assigned = at == variable ||
				(at->kind == NODE_ASSIGN && node_kid(at, 0)->local == variable);
		const struct node *value = assigned ? node_last(at) : NULL;

		if (value && (at == variable || str_eq(at->text, "=")))
			holds = node_calls(value, READS_REGISTER);
		else if (value && str_eq(at->text, "&="))
			holds &= node_is(value, NODE_UNARY, "~") && field &&
				 program_constant(program, node_kid(value, 0), &cleared) &&
				 field & ~cleared;
		/* It may have been found to be clear, or be changed through its address. */
		else if (at->local == variable &&
			 (is_condition(at) || node_is(at->parent, NODE_UNARY, "&")) &&
			 !node_calls(at->parent->parent, "FIELD_MODIFY"))
			holds = false;
	}
	return holds;
}

static void check_field(struct pmu_ctx *ctx, const struct node *prep)
{
	const struct node *user = prep, *old = NULL, *field = node_argument(prep, 1);
	int64_t value;

	/* A constant or a single bit is taken for a flag that is only ever set. */
	if (!field || program_constant(&ctx->program, field, &value) ||
	    (field->kind == NODE_NAME && !field->local) ||
	    (node_is(field, NODE_BINARY, "<<") && node_kid(field, 0)->kind == NODE_NUMBER))
		return;
	for (; node_is(user->parent, NODE_BINARY, "|") && !old; user = user->parent)
		old = node_calls(node_kid(user->parent, 0), READS_REGISTER) ||
				      node_kid(user->parent, 0)->local ?
			      node_kid(user->parent, 0) :
			      NULL;
	if (!old && node_is(user->parent, NODE_ASSIGN, "|="))
		old = node_kid(user->parent, 0);
	if (old && node_find(node_holder(prep), NODE_CALL, WRITES_REGISTER) &&
	    (old->local ? holds_register(&ctx->program, old->local, old, node_argument(prep, 0)) :
			  old->kind == NODE_CALL))
		pmu_emit(
			ctx, (struct pmu_report){ .rule = "field-stale", .at = prep },
			"this field is ORed into the register's old value, in which it was not cleared");
}

static void check_code(struct pmu_ctx *ctx, const struct node *root)
{
	node_walk(node, root->kind == NODE_FUNCTION ? root : NULL) {
		if (node_is(node, NODE_BINARY, "<<"))
			check_shift(ctx, node);
		else if (node_is(node, NODE_BINARY, ">>"))
			check_upper_half(ctx, node);
		else if (node_is(node, NODE_CALL, "FIELD_PREP"))
			check_field(ctx, node);
	}
}

PMU_RULES(rules, .for_code = check_code)
