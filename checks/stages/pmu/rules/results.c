// SPDX-License-Identifier: GPL-2.0-only
/* The results of calls that can fail, and function pointers that can be NULL. */
#include "base/str.h"
#include "stages/pmu/model/device.h"
#include "stages/pmu/model/pairs.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "null-untested",
		.severity = SEVERITY_WARNING,
		.summary = "A pointer that can be NULL, or an error, is used without a test",
		.harm = "When the allocation or the mapping fails, or a back end lacks the callback, "
			"the kernel oopses. It is a note for a lookup, at boot, and for a member that is not followed.",
		.bad = "demo = devm_kzalloc(dev, sizeof(*demo), GFP_KERNEL);\n"
		       "demo->dev = dev;",
		.good = "demo = devm_kzalloc(dev, sizeof(*demo), GFP_KERNEL);\n"
			"if (!demo)\n"
			"\treturn -ENOMEM;\n"
			"demo->dev = dev;",
		.cure = "Test the pointer before its first use.",
	},
	{
		.id = "failure-test",
		.severity = SEVERITY_ERROR,
		.summary = "A result is tested for the wrong kind of failure",
		.harm = "The test never fires, so the error is used as a pointer, or as a number.",
		.bad = "base = devm_platform_ioremap_resource(pdev, 0);\n"
		       "if (!base)\n"
		       "\treturn -ENOMEM;",
		.good = "base = devm_platform_ioremap_resource(pdev, 0);\n"
			"if (IS_ERR(base))\n"
			"\treturn PTR_ERR(base);",
		.cure = "Use IS_ERR() for an ERR_PTR, ! for NULL, and a signed variable and < 0 for an errno.",
	},
	{
		.id = "result-ignored",
		.severity = SEVERITY_WARNING,
		.summary = "The result of a poll, or of a helper that allocates, is dropped",
		.harm = "The driver goes on with hardware that is not ready, or with memory that is "
			"not there.",
		.bad = "readl_poll_timeout_atomic(status, value, !value, 1, 100);",
		.cure = "Test the result, and fail if the call has.",
	},
};

#define TESTS_ERROR "IS_ERR IS_ERR_OR_NULL PTR_ERR_OR_ZERO"

/* What the code after a call does with the places that hold its result. */
struct result_uses {
	struct nodes places;
	const struct node *null_test, *error_test, *sign_test, *followed;
	bool returned; /* or tested by another function */
	bool needed; /* it is handed on, or another function follows it */
};

static bool is_place(const struct result_uses *uses, const struct node *node)
{
	vec_each(place, &uses->places)
		if ((*place)->kind == NODE_VARIABLE ? node->local == *place :
						      same_spelling(*place, node))
			return true;
	return false;
}

static bool is_followed(const struct node *use)
{
	const struct node *user = use->parent;

	if (node_calls(user, "memset memcpy strscpy snprintf " READS_REGISTER))
		return use->position == 1;
	return (user->kind == NODE_MEMBER && !node_is(user->parent, NODE_UNARY, "&")) ||
	       (user->kind == NODE_INDEX && !use->position) || node_is(user, NODE_UNARY, "*");
}

/* Whether @member is loaded or stored, and not only a step to an address. */
static bool is_read(const struct node *member)
{
	while (node_is(member->parent, NODE_MEMBER, NULL) && !member->parent->arrow)
		member = member->parent;
	return !node_is(member->parent, NODE_UNARY, "&") && member->parent->kind != NODE_INDEX &&
	       !node_calls(member->parent, "kmalloc_* kzalloc_* ARRAY_SIZE struct_size typeof");
}

static void note_use(struct arena *arena, struct result_uses *uses, const struct node *use)
{
	const struct node *user = use->parent;
	bool tested = uses->null_test || uses->error_test || uses->sign_test;

	if (user->kind == NODE_CAST) {
		note_use(arena, uses, user);
	} else if (user->kind == NODE_VARIABLE) {
		nodes_add(arena, &uses->places, user->local ? user->local : user);
	} else if (node_is(user, NODE_ASSIGN, "=") && use->position) {
		nodes_add(arena, &uses->places, node_kid(user, 0));
		note_use(arena, uses, user);
	} else if (node_calls(user, TESTS_ERROR)) {
		uses->error_test = user;
		uses->null_test = str_ends(user->text, "NULL") ? user : uses->null_test;
	} else if (user->kind == NODE_BINARY && name_in(user->text, "< <= > >=")) {
		uses->sign_test = uses->sign_test ? uses->sign_test : user;
	} else if (is_condition(use)) {
		uses->null_test = uses->null_test ? uses->null_test : use;
	} else if (user->kind == NODE_RETURN || node_calls(user, "no_free_ptr")) {
		uses->returned = true;
	} else if (is_followed(use) && !tested && !uses->followed) {
		uses->followed = user;
	} else {
		uses->needed |= use->kind == NODE_NAME || user->kind == NODE_BINARY;
	}
}

static struct result_uses uses_of(struct arena *arena, const struct node *call)
{
	const struct node *function = node_holder(call);
	struct result_uses uses = { 0 };

	note_use(arena, &uses, call);
	for (const struct node *node = call; node; node = node_next(node, function))
		if (is_place(&uses, node) && !node_within(node, call) &&
		    !exclude_each_other(call, node))
			note_use(arena, &uses, node);
	return uses;
}

/* Adds what the other functions of the file do with a member or a global that holds the result. */
static void note_others(struct result_uses *uses, const struct node *function)
{
	vec_each(place, &uses->places) {
		const struct node *object =
			(*place)->kind == NODE_VARIABLE ? NULL : object_of(*place);

		uses->returned |= (*place)->kind == NODE_CALL || node_is(*place, NODE_UNARY, "*");
		for (size_t i = 0; object && !object->local && i < function->file->top.n; i++) {
			const struct node *other = function->file->top.at[i];

			node_walk(node, other == function ? NULL : other) {
				if (node->kind != (*place)->kind ||
				    !node_is(object_of(node), object->kind, object->text))
					continue;
				uses->returned |=
					is_condition(node) || node_calls(node->parent, TESTS_ERROR);
				uses->needed |= is_followed(node) ||
						node_calls(node->parent, SETS_BIT " " FINDS_BIT) ||
						node_is(node->parent, NODE_BINARY, "+");
			}
		}
	}
}

static void check_pointer(struct pmu_ctx *ctx, const struct node *call, enum failure_value fails)
{
	SCRATCH(scratch);
	const struct call_pair *pair = pair_taken_by(call);
	const struct node *function = node_holder(call);
	struct result_uses uses = uses_of(scratch, call);
	const struct node *right = fails == FAILS_NULL ? uses.null_test : uses.error_test;
	const struct node *wrong = fails == FAILS_NULL ? uses.error_test : uses.null_test;
	struct pmu_report report = { "null-untested", call, .key = pair ? pair->what : NULL };

	if (wrong && !right && !uses.returned) {
		pmu_emit(ctx, (struct pmu_report){ "failure-test", wrong, .key = call->text },
			 fails == FAILS_NULL ? "%s() fails with NULL, which IS_ERR() lets through" :
					       "%s() fails with an ERR_PTR, which is not NULL",
			 call->text);
		return;
	}
	/* A lookup may be known to succeed. */
	if (!pair || node_find(call, NODE_NAME, "__GFP_NOFAIL") ||
	    (pair->flags & PAIR_MAY_LACK && !uses.followed))
		return;
	report.as_note = pair->flags & PAIR_MAY_LACK || runs_once(ctx, function);
	if (uses.followed)
		pmu_emit(ctx, report, "the result of %s() is followed %s", call->text,
			 right ? "before it is tested" : "without a test");
	if (uses.followed || right)
		return;
	note_others(&uses, function);
	report.as_note |= !uses.needed;
	if (!uses.returned && uses.places.n)
		pmu_emit(ctx, report, "the result of %s() is never tested", call->text);
}

/* An interrupt's number or an ID, which is negative if there is none. */
static void check_number(struct pmu_ctx *ctx, const struct node *call)
{
	SCRATCH(scratch);
	struct result_uses uses = uses_of(scratch, call);
	struct c_type type =
		program_type(&ctx->program, uses.places.n == 1 ? uses.places.at[0] : NULL);

	if (uses.sign_test && type.bits && !type.is_signed &&
	    node_is_null(node_last(uses.sign_test)))
		pmu_emit(ctx,
			 (struct pmu_report){ "failure-test", uses.sign_test, .key = call->text },
			 "the errno of %s() is in an unsigned variable, which is never negative",
			 call->text);
	else if (uses.null_test && !uses.sign_test &&
		 node_is(uses.null_test->parent, NODE_UNARY, "!"))
		pmu_emit(ctx,
			 (struct pmu_report){ "failure-test", uses.null_test, .key = call->text },
			 "%s() fails with a negative errno, not with 0", call->text);
}

static bool fails_for_memory(const struct node *helper)
{
	node_walk(node, helper)
		if (node->kind == NODE_RETURN && node_find(node, NODE_NAME, "ENOMEM"))
			return helper->type.is_signed;
	return false;
}

/* Unless most callers test the result, the helper's work may be one that can be left undone. */
static bool is_heeded_elsewhere(const struct c_program *program, const struct node *call)
{
	int majority = 0;

	vec_each(other, program_calls(program, call->text))
		if (program_function(program, node_kid(*other, 0)) ==
		    program_function(program, node_kid(call, 0)))
			majority += (*other)->parent->kind == NODE_STATEMENT ? -1 : 1;
	return majority > 1;
}

/* Whether @helper allocates for a member or a global that other code follows without a test. */
static bool is_relied_on(const struct node *helper)
{
	SCRATCH(scratch);

	code_each_call(call, helper) {
		struct result_uses uses;

		if (!pair_taken_by(call) || pair_taken_by(call)->fails != FAILS_NULL)
			continue;
		uses = uses_of(scratch, call);
		uses.needed = false;
		note_others(&uses, helper);
		if (uses.needed && !uses.returned)
			return true;
	}
	return false;
}

/* The next use after @call of the local that is its argument 1. */
static const struct node *next_use(const struct node *call)
{
	const struct node *function = node_holder(call), *variable = node_argument(call, 1);

	for (const struct node *node = call; node && variable && variable->local;
	     node = node_next(node, function))
		if (node->local == variable->local && !node_within(node, call))
			return node;
	return NULL;
}

static bool is_polled_value_tested(const struct node *poll)
{
	const struct node *use = next_use(poll);

	return use && (is_condition(use) || use->parent->kind == NODE_BINARY ||
		       node_calls(use->parent, "FIELD_GET"));
}

static bool is_returned_later(const struct node *message)
{
	return next_use(message) && next_use(message)->parent->kind == NODE_RETURN;
}

static void check_dropped(struct pmu_ctx *ctx, const struct node *call)
{
	const struct node *helper = program_function(&ctx->program, node_kid(call, 0));
	struct pmu_report report = { "result-ignored", call, .key = call->text };

	if (strstr(call->text, "poll_timeout") && !helper && !is_polled_value_tested(call))
		pmu_emit(ctx, report, "%s() can time out, and nothing looks at that", call->text);
	else if (helper && fails_for_memory(helper) &&
		 (is_heeded_elsewhere(&ctx->program, call) || is_relied_on(helper)))
		pmu_emit(ctx, report, "%s() can fail with -ENOMEM, and nothing looks at that",
			 call->text);
	else if (node_calls(call, "dev_err_probe") && call->parent->parent->kind == NODE_IF &&
		 node_holder(call)->type.is_signed && !is_returned_later(call))
		pmu_emit(ctx, report, "the error is logged, but not returned");
	else if (name_in(call->text, REQUESTS_IRQ " cpuhp_state_add_instance clk_prepare_enable"))
		pmu_emit(ctx, report, "%s() can fail, and nothing looks at that", call->text);
}

static void check_calls(struct pmu_ctx *ctx, const struct node *root)
{
	code_each_call(call, root) {
		enum failure_value fails;

		if (call->parent->kind == NODE_STATEMENT) {
			check_dropped(ctx, call);
			continue;
		}
		fails = call_failure(&ctx->program, call);
		if (fails == FAILS_NULL || fails == FAILS_ERR_PTR)
			check_pointer(ctx, call, fails);
		else if (name_in(call->text, RETURNS_NUMBER))
			check_number(ctx, call);
	}
}

static bool is_tested(const struct node *function, const char *member)
{
	node_walk(node, function)
		if (node_is(node, NODE_MEMBER, member) && is_condition(node))
			return true;
	return false;
}

/* Whether @function, or each way to it, tests the function pointer @member. */
static bool is_guarded(struct pmu_ctx *ctx, const struct node *function, const char *member,
		       int hops)
{
	const struct nodes *callers = code_callers(ctx, function);
	bool guarded = callers->n && hops;

	vec_each(caller, callers)
		guarded = guarded && is_guarded(ctx, *caller, member, hops - 1);
	return guarded || is_tested(function, member);
}

/* One back end sets a member of the ops to NULL where it sets the others. */
static void check_null_callback(struct pmu_ctx *ctx, const struct node *call)
{
	const struct node *member = node_kid(call, 0), *slot = program_slot(&ctx->program, member);

	vec_each(store, program_stores(&ctx->program, member->text)) {
		size_t others = 0;

		if (!slot || !node_is(store_value(*store), NODE_NAME, "NULL") ||
		    program_slot(&ctx->program, *store) != slot ||
		    ((*store)->kind == NODE_ASSIGN && branch_around(*store)))
			continue;
		node_walk(node,
			  (*store)->kind == NODE_FIELD ? (*store)->parent : node_holder(*store))
			others += store_member(node) &&
				  program_function(&ctx->program, store_value(node));
		if (others > 1 && !is_guarded(ctx, node_holder(call), member->text, 2))
			pmu_emit(
				ctx,
				(struct pmu_report){ "null-untested", *store, .key = member->text },
				"%s is NULL here, but %s calls it without a test", member->text,
				node_holder(call)->text);
	}
}

/* The first place where the local @pointer is followed on every path to @test, with its value there. */
static const struct node *followed_before(const struct c_program *program,
					  const struct node *pointer, const struct node *test)
{
	const struct node *function = node_holder(test), *followed = NULL;

	for (const struct node *node = function; node != test; node = node_next(node, function)) {
		const struct node *user = node->parent, *statement = node;

		if (node->kind == NODE_LABEL)
			followed = NULL;
		if (node->local != pointer || node->kind != NODE_NAME)
			continue;
		if (is_condition(node) || node_is(user, NODE_UNARY, "&") ||
		    user->kind == NODE_EACH ||
		    (!node->position && (user->kind == NODE_ASSIGN || user->kind == NODE_STEP)))
			return NULL;
		while (statement->parent->kind != NODE_BLOCK && statement->kind != NODE_CHOICE &&
		       !name_in(statement->text, "&& ||"))
			statement = statement->parent;
		if (!followed && user->kind == NODE_MEMBER && user->arrow && is_read(user) &&
		    !program_extent(program, user) && statement->parent == node_last(function) &&
		    (statement->kind == NODE_DECLARATION || statement->kind == NODE_STATEMENT))
			followed = user;
	}
	return followed;
}

static void check_late_tests(struct pmu_ctx *ctx, const struct node *function)
{
	node_walk(test, function) {
		const struct node *pointer =
			node_is(test, NODE_UNARY, "!") ? node_kid(test, 0)->local : NULL;
		const struct node *followed =
			pointer && pointer->type.pointer && test->parent->kind == NODE_IF ?
				followed_before(&ctx->program, pointer, test) :
				NULL;
		const struct node *source =
			followed ? value_source(node_last(pointer), NODE_CALL, "*") : NULL;

		if (followed && !(source && pair_taken_by(source)))
			pmu_emit(ctx,
				 (struct pmu_report){ "null-untested", followed, .key = "late" },
				 "%s is followed here, and tested for NULL only later",
				 pointer->text);
	}
}

static void check_code(struct pmu_ctx *ctx, const struct node *root)
{
	if (root->kind == NODE_FUNCTION)
		check_late_tests(ctx, root);
	check_calls(ctx, root);
	code_each_call(call, root)
		if (node_kid(call, 0)->kind == NODE_MEMBER)
			check_null_callback(ctx, call);
}

PMU_RULES(rules, .for_code = check_code)
