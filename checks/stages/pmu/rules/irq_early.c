// SPDX-License-Identifier: GPL-2.0-only
/* A handler can run as soon as it is requested. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = { {
	.id = "irq-early",
	.severity = SEVERITY_WARNING,
	.summary = "An interrupt is requested before what its handler uses is set up",
	.harm = "An overflow may be pending from the firmware or from an earlier kernel, and a "
		"shared line fires for other devices. The handler then follows NULL, or takes a lock "
		"that is not initialised.",
	.bad = "ret = devm_request_irq(dev, irq, demo_isr, flags, name, demo);\n"
	       "...\n"
	       "demo->base = devm_platform_ioremap_resource(pdev, 0);",
	.cure = "Request the interrupt last, or with IRQF_NO_AUTOEN.",
} };

#define INITIALISES "spin_lock_init raw_spin_lock_init INIT_LIST_HEAD INIT_WORK init_completion"
#define MAX_DEPTH 4

struct set_up_order {
	struct pmu_ctx *ctx;
	const struct node *request; /* once it has been met */
	struct nodes set; /* the members that have had a value so far */
	struct nodes entered;
};

/* Only what the handler does with no event open counts: none is, during probe. */
static bool needs_event(const struct node *node)
{
	for (; node->parent; node = node->parent) {
		const struct node *around = node->parent;

		if (around->kind == NODE_EACH && node->position == around->kids.n - 1 &&
		    node_is(object_of(node_kid(around, 1)), NODE_MEMBER, NULL))
			return true;
		for (size_t i = 0; i < node->position; i++) {
			const struct node *before = node_kid(around, i);

			node_walk(part, around->kind == NODE_BLOCK && before->kind != NODE_IF ?
						NULL :
						before)
				if (part->local && str_eq(part->local->tag, "perf_event") &&
				    is_condition(part))
					return true;
		}
	}
	return false;
}

static bool uses(struct pmu_ctx *ctx, const struct node *function, const struct node *slot,
		 int depth)
{
	node_walk(node, function) {
		if (node_calls(node, "perf_get_aux") ||
		    (node_is(node, NODE_MEMBER, slot->text) && is_condition(node)))
			break;
		if (node_is(node, NODE_MEMBER, slot->text) &&
		    program_slot(&ctx->program, node) == slot && !needs_event(node))
			return true;
		if (node->kind != NODE_CALL || !depth || needs_event(node) ||
		    program_passes(&ctx->program, node, "perf_event hw_perf_event"))
			continue;
		vec_each(target, program_targets(&ctx->program, node))
			if (uses(ctx, *target, slot, depth - 1))
				return true;
	}
	return false;
}

static void note_store(struct set_up_order *order, const struct node *member)
{
	struct pmu_ctx *ctx = order->ctx;
	const struct node *slot =
		node_is(member, NODE_MEMBER, NULL) ? program_slot(&ctx->program, member) : NULL;
	const struct node *late = NULL;
	struct nodes handlers;

	if (!slot || nodes_has(&order->set, slot))
		return;
	vec_push(ctx->arena, &order->set, slot);
	if (!order->request ||
	    (member->parent->kind == NODE_ASSIGN && (!slot->type.pointer || slot->type.array)) ||
	    str_eq(slot->tag, "device"))
		return;
	handlers = irq_handlers(ctx, order->request);
	vec_each(handler, &handlers)
		if (uses(ctx, *handler, slot, MAX_DEPTH))
			late = *handler;
	if (!late)
		return;
	pmu_emit(ctx, (struct pmu_report){ .rule = "irq-early", .at = member },
		 "%s uses %s, which is set only after the interrupt is requested", late->text,
		 slot->text);
	/* One move of the request mends the rest too. */
	order->request = NULL;
}

/* Goes through @function and its helpers in the order of the source. */
static void follow(struct set_up_order *order, const struct node *function)
{
	struct c_program *program = &order->ctx->program;

	if (!function || nodes_has(&order->entered, function))
		return;
	vec_push(order->ctx->arena, &order->entered, function);
	node_walk(node, function) {
		if (node_is(node, NODE_ASSIGN, "=") && !node_is_null(node_last(node)))
			note_store(order, node_kid(node, 0));
		else if (node_calls(node, INITIALISES))
			note_store(order, node_bare(node_argument(node, 0)));
		else if (node_calls(node, REQUESTS_IRQ) &&
			 !program_mentions(program, irq_flags(node), "IRQF_NO_AUTOEN") &&
			 !strstr(function->file->text, "IRQ_NOAUTOEN"))
			order->request = node;
		else if (node->kind == NODE_CALL)
			follow(order, program_function(program, node_kid(node, 0)));
	}
}

static void check_code(struct pmu_ctx *ctx, const struct node *root)
{
	struct set_up_order order = { .ctx = ctx };

	if (root->kind == NODE_FUNCTION && !code_callers(ctx, root)->n &&
	    !str_eq(node_kid(root, 0)->tag, "perf_event") &&
	    program_summary(&ctx->program, root, REQUESTS_IRQ).mentions)
		follow(&order, root);
}

PMU_RULES(rules, .for_code = check_code)
