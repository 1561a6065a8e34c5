// SPDX-License-Identifier: GPL-2.0-only
/* What event_init sets up lasts until the core calls event->destroy. */
#include "base/str.h"
#include "stages/pmu/model/pairs.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "destroy-left",
		.severity = SEVERITY_ERROR,
		.summary = "event_init fails, and leaves event->destroy set",
		.harm = "The core clears event->pmu, and then calls destroy. One that uses event->pmu "
			"follows NULL, and one that event_init has called already runs twice. If it "
			"does neither, it is a note.",
		.bad = "event->destroy = demo_destroy;\n"
		       "return demo_validate_group(event);",
		.good = "ret = demo_validate_group(event);\n"
			"if (!ret)\n"
			"\tevent->destroy = demo_destroy;\n"
			"return ret;",
		.cure = "Set event->destroy last, or clear it before returning an error.",
	},
	{
		.id = "del-frees",
		.severity = SEVERITY_ERROR,
		.summary = "del or stop frees what event_init has allocated",
		.harm = "An event is added and deleted many times. The next add uses freed memory, and "
			"an event that is never added leaks it.",
		.bad = "kfree(event->pmu_private);\t/* in del */",
		.cure = "Free it in event->destroy.",
	},
};

enum { DESTROY_SET = 1 << 0, DESTROY_CALLED = 1 << 1 };

struct destroy_check {
	const struct node *store;
	struct nodes functions;
};

static void store(struct walk *walk, struct path_state *state, const struct term *place,
		  const struct node *node)
{
	struct destroy_check *check = walk->context;

	if (!node_is(node, NODE_MEMBER, "destroy") || term_root(place)->kind != TERM_NAME)
		return;
	state->marks = 0;
	if (node_is_null(node_last(node->parent)))
		return;
	state->marks = DESTROY_SET;
	check->store = node;
	program_pointees(walk->program, node_last(node->parent), &check->functions);
}

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	const struct destroy_check *check = walk->context;
	bool destroys = node_is(node_kid(call->node, 0), NODE_MEMBER, "destroy") ||
			nodes_has(&check->functions,
				  program_function(walk->program, node_kid(call->node, 0)));

	if (!destroys)
		return false;
	state->marks |= DESTROY_CALLED;
	walk_result(walk, *state, term_const(&walk->terms, 0, 0));
	return true;
}

static bool uses_pmu(struct c_program *program, const struct nodes *destroys)
{
	struct nodes code = nodes_copy(program->arena, destroys);

	program_close(program, &code);
	vec_each(function, &code) {
		node_walk(node, *function)
			if (node_is(node, NODE_MEMBER, "pmu") &&
			    str_eq(program_owner(program, node), "perf_event"))
				return true;
	}
	return false;
}

/* A result that is handed on may be an error, if whatever gives it knows an errno. */
static bool may_fail(struct c_program *program, const struct path_state *end)
{
	if (state_truth(end, end->value) != NOT_KNOWN || end->value->kind != TERM_RESULT)
		return state_truth(end, end->value) == KNOWN_TRUE;
	vec_each(target, program_targets(program, end->value->node))
		if (program_summary(program, *target, "EINVAL ENO* EOPNOTSUPP EBUSY").mentions)
			return true;
	return false;
}

static void check_failures(struct pmu_ctx *ctx, const struct driver *driver)
{
	static const struct hooks hooks = { .store = store, .call = call };
	SCRATCH(scratch);
	struct destroy_check check = { 0 };
	struct walk *walk = walk_near(scratch, ctx, &hooks, &check);
	const struct term *arguments[] = {
		term_address(&walk->terms, term_name(&walk->terms, "$event")), NULL
	};
	struct pmu_report report = { "destroy-left", .via = driver->init->text };
	struct path_states ends;
	uint32_t left = 0;

	walk->interests = "destroy";
	ends = pmu_walk(ctx, walk, driver->init, (struct path_state){ 0 }, arguments);
	vec_each(end, &ends)
		if (end->marks & DESTROY_SET && may_fail(&ctx->program, end))
			left |= end->marks;
	report.at = check.store;
	if (left & DESTROY_CALLED) {
		report.key = "twice";
		pmu_emit(ctx, report,
			 "event_init calls this when it fails, and the core calls it again");
	} else if (left) {
		report.as_note = !uses_pmu(&ctx->program, &check.functions);
		pmu_emit(
			ctx, report,
			"event_init can fail after this, and destroy then runs with event->pmu NULL");
	}
}

/* Whether @code stores in @member what a call of @pairs returns. */
static bool allocates(const struct nodes *code, const char *member, uint64_t pairs)
{
	vec_each(function, code) {
		node_walk(node, *function) {
			const struct node *value =
				str_eq(store_member(node), member) ? store_value(node) : NULL;
			SCRATCH(scratch);
			struct nodes values = { 0 };

			if (value && value->local)
				values = local_values(scratch, value->local);
			nodes_add(scratch, &values, value);
			vec_each(source, &values)
				if ((*source)->kind == NODE_CALL && pair_taken_by(*source) &&
				    pair_bit(pair_taken_by(*source)) & pairs)
					return true;
		}
	}
	return false;
}

static void check_frees(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct nodes ending = code_of(ctx, driver, "del stop");

	vec_each(function, &ending) {
		code_each_call(free, *function) {
			const struct node *what = node_bare(node_last(free));
			struct nodes init, add;

			if (!pairs_given_by(free) || !node_is(what, NODE_MEMBER, NULL))
				continue;
			init = code_of(ctx, driver, "event_init");
			add = code_of(ctx, driver, "add start");
			if (allocates(&init, what->text, pairs_given_by(free)) &&
			    !allocates(&add, what->text, pairs_given_by(free)))
				pmu_emit(
					ctx, (struct pmu_report){ .rule = "del-frees", .at = free },
					"%s comes from event_init, and the next add still needs it",
					what->text);
		}
	}
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	if (!driver->init || str_starts(driver->site->file->path, "kernel/"))
		return;
	if (ctx->features.destroys_failed &&
	    program_summary(&ctx->program, driver->init, "destroy").mentions)
		check_failures(ctx, driver);
	check_frees(ctx, driver);
}

PMU_RULES(rules, .for_pmu = check_pmu)
