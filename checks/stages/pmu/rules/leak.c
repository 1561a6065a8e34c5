// SPDX-License-Identifier: GPL-2.0-only
/* What a function leaves behind, by the table of model/pairs.c. */
#include "base/str.h"
#include "stages/pmu/model/device.h"
#include "stages/pmu/model/holding.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "resource-leak",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "Something is acquired, and not released on an error path",
		.harm = "Memory and references are lost each time. A handler, a notifier or a driver "
			"that stays registered runs on data that is gone. What built-in code loses "
			"once, at boot, and that runs no code, is a note.",
		.bad = "demo->buffer = kzalloc(size, GFP_KERNEL);\n"
		       "...\n"
		       "if (ret)\n"
		       "\treturn ret;",
		.good = "demo->buffer = kzalloc(size, GFP_KERNEL);\n"
			"...\n"
			"if (ret)\n"
			"\tgoto free_buffer;",
		.cure = "Release it before this return, or use the managed form of the call.",
	},
	{
		.id = "lock-unbalanced",
		.severity = SEVERITY_ERROR,
		.flags = RULE_MISSING_CODE,
		.summary = "A function returns with a lock held, or with preemption off",
		.harm = "The next to take the lock waits for ever. After get_cpu() without put_cpu(), "
			"the task's next sleep is a BUG.",
		.bad = "demo->cpu = get_cpu();",
		.good = "demo->cpu = get_cpu();\n"
			"put_cpu();",
		.cure = "Release it on every path, or use guard().",
	},
	{
		.id = "error-lost",
		.severity = SEVERITY_WARNING,
		.summary = "An error path returns success",
		.harm = "The caller goes on with what was never set up. After such a probe the device "
			"stays bound, and remove undoes what was not done.",
		.bad = "if (!demo->events)\n"
		       "\tgoto out;\t/* ret is 0 */",
		.good = "if (!demo->events) {\n"
			"\tret = -ENOMEM;\n"
			"\tgoto out;\n"
			"}",
		.cure = "Return the errno of the call that failed.",
	},
};

/* The core calls the destroy that a failing event_init has set by then. */
static bool is_destroyed(struct holdings *holdings, const struct node *function,
			 const struct held *held)
{
	struct c_program *program = &holdings->ctx->program;
	struct nodes code = program_reach(program, function), destroys = { 0 };

	vec_each(store, program_stores(program, "destroy"))
		if (nodes_has(&code, node_holder(*store)) &&
		    (node_holder(*store) != node_holder(held->exit) ||
		     (*store)->first < held->exit->first))
			program_pointees(program, store_value(*store), &destroys);
	vec_each(destroy, &destroys) {
		code = program_reach_handed(program, *destroy);
		vec_each(part, &code)
			if (holding_of(holdings, *part)->gives & pair_bit(held->pair))
				return true;
	}
	return false;
}

/* Whether a caller of @function by a pointer makes another call that may give @pair back. */
static bool is_left_to_caller(struct holdings *holdings, const struct node *function,
			      const struct call_pair *pair)
{
	vec_each(caller, code_callers(holdings->ctx, function)) {
		code_each_call(call, *caller) {
			const struct nodes *targets =
				program_targets(&holdings->ctx->program, call);
			uint64_t gives = pairs_given_by(call);

			vec_each(target, targets)
				gives |= nodes_has(targets, function) ?
						 0 :
						 holding_of(holdings, *target)->gives;
			if (gives & pair_bit(pair) || (*call->text && nodes_has(targets, function)))
				return true;
		}
	}
	return !function->internal || code_drops_result(holdings->ctx, function);
}

/* The return to report at. A function's body stands for its end. */
static const struct node *place_of_exit(struct pmu_ctx *ctx, const struct node *exit)
{
	return exit->kind == NODE_RETURN ?
		       exit :
		       pmu_place(ctx, exit->file, exit->last, node_holder(exit)->text);
}

static bool is_probe(struct pmu_ctx *ctx, const struct node *function)
{
	vec_each(store, program_stores(&ctx->program, "probe"))
		if (program_function(&ctx->program, store_value(*store)) == function)
			return true;
	return false;
}

/* One of two callbacks, such as a seq_file's start and stop, may take a lock that the other drops. */
static bool has_counterpart(struct holdings *holdings, const struct node *function,
			    const struct call_pair *pair)
{
	vec_each(other, &function->file->top) {
		const struct holding *holding =
			(*other)->kind == NODE_FUNCTION ? holding_of(holdings, *other) : NULL;

		if (holding && holding->gives & ~holding->takes & pair_bit(pair) &&
		    !code_callers(holdings->ctx, *other)->n)
			return true;
	}
	return false;
}

static void check_held(struct holdings *holdings, const struct node *function,
		       const struct held *held)
{
	struct pmu_ctx *ctx = holdings->ctx;
	bool scoped = held->pair->flags & PAIR_SCOPED;
	struct pmu_report report = { scoped ? "lock-unbalanced" : "resource-leak",
				     place_of_exit(ctx, held->exit), .key = held->pair->what };

	/* What stays registered after success is meant to. */
	if (!scoped && !held->on_failure && (held->kept || !(held->pair->flags & PAIR_PASSIVE)))
		return;
	if (held->kept && (is_left_to_caller(holdings, function, held->pair) ||
			   is_destroyed(holdings, function, held)))
		return;
	if (scoped && held->kept && has_counterpart(holdings, function, held->pair))
		return;
	report.as_note =
		held->pair->flags & PAIR_PASSIVE &&
		(runs_once(ctx, function) || runs_once(ctx, node_holder(held->exit)) ||
		 (is_probe(ctx, function) && file_is_built_in(ctx->sources, function->file->path)));
	/* A driver that only numbers its names never gives an ID back. */
	report.as_note |=
		node_calls(held->taken, "ida_*") && !strstr(function->file->text, "ida_free");
	if (scoped)
		pmu_emit(ctx, report, "%s() is not undone on some path to this return",
			 held->taken->text);
	else
		pmu_emit(ctx, report, "%s from %s() is not released on some path to this %s",
			 held->pair->what, held->taken->text,
			 held->on_failure ? "error return" : "return");
}

/* The branch that is taken when @call has failed, if the next "if" is about that. */
static const struct node *failure_branch(const struct node *call)
{
	const struct node *statement = call;

	while (statement->parent->kind != NODE_BLOCK && statement->kind != NODE_IF)
		statement = statement->parent;
	if (statement->kind != NODE_IF)
		statement = node_kid(statement->parent, statement->position + 1);
	return node_is(statement, NODE_IF, NULL) && statement->kids.n == 2 ? node_last(statement) :
									     NULL;
}

static bool is_in_loop(const struct node *node)
{
	while (node && node->kind != NODE_FOR && node->kind != NODE_EACH)
		node = node->parent;
	return node;
}

/* It keeps something in place of what has failed, or takes the failure lightly. */
static bool has_fallback(const struct node *branch)
{
	node_walk(node, branch)
		if (node->kind == NODE_ASSIGN && !node_kid(node, 0)->local)
			return true;
	return node_find(branch, NODE_CALL, "dev_info dev_dbg dev_warn pr_info pr_debug pr_warn");
}

/* Whether success has a return of its own, before the ladder of labels that ends in @exit. */
static bool is_error_exit(const struct node *exit)
{
	for (size_t i = 0; i < exit->position; i++)
		if (node_kid(exit->parent, i)->kind == NODE_RETURN)
			return true;
	return false;
}

static void check_lost(struct pmu_ctx *ctx, const struct node *function,
		       const struct lost_error *lost)
{
	const struct node *branch = failure_branch(lost->failed);
	const struct node *last = node_is(branch, NODE_BLOCK, NULL) ? node_last(branch) : branch;
	bool leaves = last && (last->kind == NODE_GOTO || last->kind == NODE_RETURN);
	bool needed = pair_taken_by(lost->failed)->flags & PAIR_NEEDED;
	bool literal = node_is(node_kid(lost->exit, 0), NODE_NUMBER, NULL);

	if (!function->type.is_signed || function->type.pointer || !branch ||
	    code_drops_result(ctx, function))
		return;
	if (has_fallback(branch))
		return;
	/* "return 0" may be meant, if the driver can do without. */
	if (literal ? needed && !is_in_loop(lost->failed) &&
			      (is_probe(ctx, function) ||
			       (leaves && node_find(branch, NODE_CALL, "dev_err pr_err"))) :
		      leaves && (needed || last == lost->exit || is_error_exit(lost->exit)))
		pmu_emit(ctx,
			 (struct pmu_report){ "error-lost", last ? last : branch,
					      .key = pair_taken_by(lost->failed)->what },
			 "%s() has failed, but %s returns no error", lost->failed->text,
			 function->text);
}

static void check_tree(struct pmu_ctx *ctx)
{
	struct holdings holdings = { .ctx = ctx };

	vec_each(function, &ctx->code) {
		const struct holding *holding = holding_of(&holdings, *function);

		/* The body of a DEFINE_GUARD() is only its first half. */
		if (str_starts((*function)->text, "__guard_"))
			continue;
		vec_each(held, &holding->held)
			check_held(&holdings, *function, held);
		vec_each(lost, &holding->lost)
			check_lost(ctx, *function, lost);
	}
}

PMU_RULES(rules, .for_tree = check_tree)
