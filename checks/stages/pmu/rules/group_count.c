// SPDX-License-Identifier: GPL-2.0-only
/* The members of a group that event_init must account for. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = { {
	.id = "group-omits-event",
	.severity = SEVERITY_WARNING,
	.flags = RULE_MISSING_CODE,
	.summary = "A group is validated without the event that joins it",
	.harm = "In event_init the new event is not yet among the leader's siblings. A group that is "
		"one too large opens and never counts, and what is tested only there is never tested "
		"for the last event.",
	.bad = "int counters = !is_software_event(leader);",
	.good = "int counters = 1 + (leader != event && !is_software_event(leader));",
	.cure = "Treat the event itself too, unless it is the leader.",
} };

static bool is_leader(const struct node *argument)
{
	const struct node *variable = argument->local;

	if (node_is(argument, NODE_MEMBER, "group_leader"))
		return true;
	node_walk(node, variable && variable->parent->kind == NODE_DECLARATION ?
				node_holder(variable) :
				NULL)
		if ((node == variable ||
		     (node->kind == NODE_ASSIGN && node_kid(node, 0)->local == variable)) &&
		    node_is(node_last(node), NODE_MEMBER, "group_leader"))
			return true;
	return false;
}

static bool changes_something(struct c_program *program, const struct node *helper)
{
	struct nodes code = program_reach(program, helper);

	vec_each(function, &code) {
		node_walk(node, *function)
			if (node_calls(node, SETS_BIT " " FINDS_BIT) ||
			    ((node->kind == NODE_STEP || node->kind == NODE_ASSIGN) &&
			     !node_kid(node, 0)->local))
				return true;
	}
	return false;
}

/* Whether what @call has summed up is tested after @loop for room for one more. */
static bool leaves_room(const struct node *loop, const struct node *call)
{
	const struct node *function = node_holder(loop);

	for (const struct node *node = loop; node; node = node_next(node, function)) {
		if (node->kind != NODE_BINARY || !name_in(node->text, "== >= <") ||
		    node_within(node, loop))
			continue;
		for (size_t i = 0; node_argument(call, i); i++) {
			const struct node *sum = node_bare(node_argument(call, i));

			if (sum->local && node_find(node_kid(node, 0), NODE_NAME, sum->text))
				return true;
		}
	}
	return false;
}

/* Whether @call hands a sibling to a helper that the leader gets too, and no other event. */
static bool helper_omits(struct c_program *program, const struct node *loop,
			 const struct node *call)
{
	const struct node *helper = program_function(program, node_kid(call, 0)),
			  *sibling = node_kid(loop, 0)->local;
	size_t at = 0;
	bool leader = false;

	while (node_argument(call, at) && node_argument(call, at)->local != sibling)
		at++;
	/* A helper that holds each member against the event, and sums up nothing, has seen the event. */
	if (!helper || !node_argument(call, at) ||
	    (call->kids.n == 3 &&
	     str_eq(program_tag(program, node_argument(call, !at)), "perf_event")))
		return false;
	vec_each(other, program_calls(program, call->text)) {
		const struct node *argument = node_argument(*other, at);

		if (!argument || argument->local == sibling ||
		    node_holder(*other) != node_holder(call))
			continue;
		if (!is_leader(argument))
			return false;
		leader = true;
	}
	return leader && changes_something(program, helper) && !leaves_room(loop, call);
}

/* Whether the local @counter of siblings has room for only one of the leader and the event. */
static bool counter_omits(struct c_program *program, const struct node *loop,
			  const struct node *counter)
{
	const struct node *function = node_holder(loop);
	int64_t others = 0;
	bool compared = false;

	if (!counter || !program_constant(program, node_last(counter), &others))
		return false;
	node_walk(node, function) {
		const struct node *user = node->parent;

		if (node->local != counter ||
		    (node_within(node, loop) && user->kind != NODE_BINARY))
			continue;
		if (node_is(user, NODE_STEP, "++") && user->parent->kind == NODE_STATEMENT) {
			others++;
		} else if (user->kind == NODE_BINARY && !node->position &&
			   name_in(user->text, "< <= > >=")) {
			others += name_in(user->text, "< >=") +
				  node_is(node_last(user), NODE_BINARY, "-");
			compared = true;
		} else {
			return false;
		}
	}
	return compared && others < 2;
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct nodes code = code_of(ctx, driver, "event_init");

	vec_each(function, &code) {
		node_walk(loop, code_has(ctx, *function) ? *function : NULL) {
			if (!node_is(loop, NODE_EACH, "for_each_sibling_event") ||
			    loop->kids.n != 3 || !is_leader(node_kid(loop, 1)))
				continue;
			node_walk(node, node_last(loop))
				if ((node->kind == NODE_CALL &&
				     helper_omits(&ctx->program, loop, node)) ||
				    (node_is(node, NODE_STEP, "++") &&
				     counter_omits(&ctx->program, loop, node_kid(node, 0)->local)))
					pmu_emit(
						ctx,
						(struct pmu_report){ "group-omits-event", loop,
								     .via = driver->init->text },
						"the group is validated without the event that joins it, or without its leader");
		}
	}
}

/* Whether @function asks what kind of event any other than its first is. */
static bool identifies(const struct node *function)
{
	node_walk(node, function) {
		if (node_is(node, NODE_MEMBER, "pmu") && is_condition(node))
			return true;
		if (node->kind == NODE_CALL && is_condition(node) && node->kids.n == 2 &&
		    is_leader(node_last(node)) && str_starts(node->text, "is_"))
			return true;
	}
	return false;
}

static bool callers_identify(struct pmu_ctx *ctx, const struct node *function)
{
	vec_each(caller, code_callers(ctx, function))
		if (!identifies(*caller))
			return false;
	return code_callers(ctx, function)->n;
}

/* group.c walks event_init. This finds the same in other code, and in a function that calls itself. */
static void check_leader(struct pmu_ctx *ctx, const struct node *root)
{
	node_walk(node, root->kind == NODE_FUNCTION ? root : NULL) {
		bool reads = node_is(node, NODE_MEMBER, "hw") &&
			     node_is(node_kid(node, 0), NODE_MEMBER, "group_leader");
		bool casts = node_is(node, NODE_CALL, root->text) && node->kids.n == 2 &&
			     is_leader(node_last(node)) &&
			     node_find(root, NODE_CALL, "container_of");

		if ((reads || casts) && !identifies(root) && !callers_identify(ctx, root))
			pmu_emit(
				ctx,
				(struct pmu_report){ "group-foreign", node, .key = "group leader" },
				"the leader may be a software event, and is treated as this PMU's");
	}
}

PMU_RULES(rules, .for_pmu = check_pmu, .for_code = check_leader)
