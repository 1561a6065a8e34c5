// SPDX-License-Identifier: GPL-2.0-only
/* Locals that are read before they are written, where the compilers say nothing. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = { {
	.id = "unset-read",
	.severity = SEVERITY_WARNING,
	.summary = "A local, a scratch bitmap or a struct that is copied out is not initialised",
	.harm = "What is left on the stack decides the outcome, or reaches user space.",
	.bad = "DECLARE_BITMAP(used, DEMO_COUNTERS);",
	.good = "DECLARE_BITMAP(used, DEMO_COUNTERS) = {};",
	.cure = "Give it a value on every path before it is read.",
} };

#define READS_BITS "test_bit test_and_set_bit __test_and_set_bit set_bit __set_bit " FINDS_BIT
#define COPIES_OUT "memcpy copy_to_user perf_output_copy"

static bool is_unset(const struct node *variable)
{
	return variable && variable->parent->kind == NODE_DECLARATION && !variable->kids.n &&
	       !variable->braces && !variable->internal;
}

/* The first use of the local or parameter @variable. */
static const struct node *first_use(const struct node *variable)
{
	const struct node *function = node_holder(variable);

	node_walk(node, function)
		if (node->kind == NODE_NAME && node->local == variable)
			return node;
	return NULL;
}

/* Whether the first that is done with the bitmap @variable, also in a helper, needs its old bits. */
static bool is_read_first(struct c_program *program, const struct node *variable, int hops)
{
	const struct node *use = first_use(variable), *call = use ? use->parent : NULL, *helper;

	if (!node_is(call, NODE_CALL, NULL) || !hops)
		return false;
	helper = program_function(program, node_kid(call, 0));
	if (helper && use->position < helper->kids.n)
		return is_read_first(program, node_kid(helper, use->position - 1), hops - 1);
	return node_calls(call, READS_BITS);
}

/* A struct that is filled in member by member, and then copied as a whole. */
static void check_copy(struct pmu_ctx *ctx, const struct node *variable)
{
	const struct node *function = node_holder(variable), *copy = NULL;
	struct strv written = { 0 };
	const struct node *slot = NULL;

	node_walk(node, function) {
		const struct node *user = node->local == variable && !copy ? node->parent : NULL;

		if (user && user->kind == NODE_MEMBER) {
			strv_push(ctx->arena, &written, user->text);
			slot = program_slot(&ctx->program, user);
		} else if (user && node_calls(user->parent, COPIES_OUT) && user->position == 2) {
			copy = user->parent;
		} else if (user) {
			return;
		}
	}
	for (const struct token *word = slot ? slot->parent->first : NULL;
	     slot && word < slot->parent->last; word++)
		if (token_is(word, "union"))
			return;
	for (size_t i = 0; copy && slot && i < slot->parent->kids.n; i++) {
		const struct node *member = node_kid(slot->parent, i);

		if (member->kind == NODE_SLOT && str_eq(member->owner, variable->tag) &&
		    !node_is(node_kid(member->extents, 0), NODE_EMPTY, NULL) &&
		    !strv_has(&written, member->text))
			pmu_emit(ctx, (struct pmu_report){ "unset-read", copy, .key = "copied" },
				 "%s is copied out, and its member %s was never set",
				 variable->text, member->text);
	}
}

static bool fills_another(const struct node *helper)
{
	node_walk(node, helper)
		if (node_is(node, NODE_UNARY, "*") && node_is(node->parent, NODE_ASSIGN, "=") &&
		    !node->position && node_kid(node, 0)->local &&
		    node_kid(node, 0)->local->parent == helper)
			return true;
	return false;
}

/* A parameter for a result that its function never touches, and that the caller goes on to read. */
static void check_output(struct pmu_ctx *ctx, const struct node *call)
{
	const struct node *helper = program_function(&ctx->program, node_kid(call, 0));

	for (size_t i = 0;
	     helper && !helper->ifdef && i + 1 < helper->kids.n && node_argument(call, i); i++) {
		const struct node *argument = node_argument(call, i),
				  *parameter = node_kid(helper, i);
		const struct node *variable =
			node_is(argument, NODE_UNARY, "&") ? node_kid(argument, 0)->local : NULL;

		if (variable && variable->type.bits && parameter->kind == NODE_VARIABLE &&
		    !first_use(parameter) && first_use(variable) == node_kid(argument, 0) &&
		    fills_another(helper))
			pmu_emit(ctx,
				 (struct pmu_report){ "unset-read", parameter, .key = "output" },
				 "%s never writes to %s, in which %s expects a result",
				 helper->text, parameter->text, node_holder(call)->text);
	}
}

struct unset_check {
	struct pmu_ctx *ctx;
	const struct node *variable;
};

/* A loop may be known to run, in ways that the walk cannot see. */
static enum known_truth loop(struct walk *walk, struct path_state *state, const struct node *node,
			     int round)
{
	const struct unset_check *check = walk->context;

	node_walk(part, round ? NULL : node)
		state->marks |= part->local == check->variable && !part->position &&
				(part->parent->kind == NODE_EACH ||
				 node_is(part->parent, NODE_ASSIGN, "="));
	return NOT_KNOWN;
}

static void store(struct walk *walk, struct path_state *state, const struct term *place,
		  const struct node *node)
{
	const struct unset_check *check = walk->context;

	(void)place;
	state->marks |= node->local == check->variable;
}

static void check_read(struct unset_check *check, const struct node *use)
{
	pmu_emit(check->ctx, (struct pmu_report){ "unset-read", check->variable, .key = "read" },
		 "on some path %s is %s before it has a value", check->variable->text,
		 use->kind == NODE_RETURN ? "returned" : "read");
}

/* A kernel macro, such as rdmsrq() or local_irq_save(), may assign to its argument. */
static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	const struct unset_check *check = walk->context;
	bool known = program_targets(walk->program, call->node)->n ||
		     name_in(call->name, WRITES_REGISTER " local64_*");

	vec_each(argument, &call->node->kids) {
		if ((*argument)->local == check->variable && known && !state->marks)
			check_read(walk->context, call->node);
		state->marks |= (*argument)->local == check->variable;
	}
	return false;
}

static void visit(struct walk *walk, struct path_state *state, const struct node *node)
{
	const struct unset_check *check = walk->context;

	vec_each(operand, &node->kids)
		if ((*operand)->local == check->variable && !state->marks &&
		    node->parent->kind != NODE_CALL &&
		    !(node_is(node, NODE_ASSIGN, "=") && !(*operand)->position))
			check_read(walk->context, node);
}

/* Whether the first use of @variable gives it a value, and no path can go round that. */
static bool is_set_first(const struct node *variable)
{
	const struct node *use = first_use(variable), *function = node_holder(variable),
			  *block = use;

	if (!use || (use->parent->kind == NODE_ASSIGN && use->parent->text[1]) ||
	    use->parent->kind == NODE_STEP)
		return !use;
	while (block->kind != NODE_BLOCK && (!block->position || block->parent->kind != NODE_IF))
		block = block->parent;
	node_walk(node, function)
		if (node->local == variable && !node_within(node, block))
			return false;
	return !node_find(block, NODE_CASE, "case") && !node_find(block, NODE_LABEL, "*");
}

/* A switch over names with no default is taken to have every value of its enum. */
static bool is_in_enum_case(const struct node *node)
{
	const struct node *label = branch_around(node);

	return node_is(label, NODE_CASE, "case") && node_kid(label, 0)->kind == NODE_NAME &&
	       !node_find(label->parent, NODE_CASE, "default");
}

static void check_scalar(struct pmu_ctx *ctx, const struct node *variable)
{
	static const struct hooks hooks = {
		.store = store, .call = call, .loop = loop, .visit = visit
	};
	SCRATCH(scratch);
	const struct node *function = node_holder(variable);
	struct unset_check check = { ctx, variable };
	struct walk *walk = walk_near(scratch, ctx, &hooks, &check);
	struct path_states ends;

	node_walk(node, function)
		if (node->local == variable &&
		    (node_is(node->parent, NODE_UNARY, "&") || is_in_enum_case(node)))
			return;
	if (is_set_first(variable))
		return;
	ends = pmu_walk(ctx, walk, function, (struct path_state){ 0 }, NULL);
	vec_each(end, &ends)
		if (!end->marks && end->exit->kind == NODE_RETURN && node_kid(end->exit, 0) &&
		    node_kid(end->exit, 0)->local == variable)
			check_read(&check, end->exit);
}

static void check_code(struct pmu_ctx *ctx, const struct node *root)
{
	if (root->kind != NODE_FUNCTION)
		return;
	node_walk(node, root) {
		if (node->kind == NODE_CALL && node->parent->kind != NODE_CLEANUP)
			check_output(ctx, node);
		if (node->kind != NODE_VARIABLE || node->local || !is_unset(node) ||
		    node->type.pointer)
			continue;
		if (node->type.array && is_read_first(&ctx->program, node, 3))
			pmu_emit(ctx, (struct pmu_report){ "unset-read", node, .key = "bitmap" },
				 "the bits of %s are used before they are cleared", node->text);
		else if (node->tag && !node->type.array)
			check_copy(ctx, node);
		else if (node->type.bits && !node->type.array)
			check_scalar(ctx, node);
	}
}

PMU_RULES(rules, .for_code = check_code)
