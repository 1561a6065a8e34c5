// SPDX-License-Identifier: GPL-2.0-only
/* The CPU to which an offline callback migrates a system PMU's events. */
#include <sys/param.h>

#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "hotplug-target",
		.severity = SEVERITY_ERROR,
		.summary = "Events may be migrated to the dying CPU, or to no CPU",
		.harm = "The dying CPU is still in cpu_online_mask, and migrating to it takes "
			"one mutex twice. An empty mask gives nr_cpu_ids, which indexes per-CPU "
			"data out of bounds.",
		.bad = "target = cpumask_first(cpu_online_mask);\n"
		       "perf_pmu_migrate_context(&demo->pmu, cpu, target);",
		.good = "target = cpumask_any_but(cpu_online_mask, cpu);\n"
			"if (target >= nr_cpu_ids)\n"
			"\treturn 0;\n"
			"perf_pmu_migrate_context(&demo->pmu, cpu, target);",
		.cure = "Choose with cpumask_any_but(), and test the result against nr_cpu_ids.",
	},
};

/* These find a CPU in any mask that is not empty. */
#define PICKS_FROM_ONE \
	"cpumask_any cpumask_any_distribute cpumask_first cpumask_last cpumask_random"
#define CLEARS_CPU "cpumask_clear_cpu __cpumask_clear_cpu cpumask_test_and_clear_cpu"
#define WRITES_MASK \
	"cpumask_and cpumask_andnot cpumask_or cpumask_weighted_or cpumask_copy cpumask_setall cpumask_clear_cpus"

/* What is known of a CPU that was picked. */
enum {
	PICK_ANOTHER = 1 << 0, /* it is not the dying one */
	PICK_BOUNDED = 1 << 1, /* it comes from a mask of all online CPUs */
	PICK_FOUND = 1 << 2, /* it is less than nr_cpu_ids */
};

struct offline_check {
	struct pmu_ctx *ctx;
	const struct node *teardown;
	const struct term *dying;
	bool still_online; /* the dying CPU is in cpu_online_mask while the callback runs */
};

/* A place that is set once the dying CPU is known not to be in @mask. */
static const struct term *spared(struct walk *walk, const struct term *mask)
{
	return term_op(&walk->terms, "spared", mask, mask);
}

static bool lacks_dying(struct walk *walk, const struct path_state *state, const struct term *mask)
{
	const struct offline_check *check = walk->context;

	return state_get(state, spared(walk, mask)) == check->dying ||
	       mask == term_name(&walk->terms, "cpu_active_mask") ||
	       (!check->still_online && mask == term_name(&walk->terms, "cpu_online_mask"));
}

/* Whether @mask is known to hold the dying CPU. */
static bool has_dying(struct walk *walk, const struct term *mask)
{
	const struct offline_check *check = walk->context;

	return mask == term_op(&walk->terms, "cpumask_of", check->dying, check->dying) ||
	       mask == term_name(&walk->terms, "cpu_dying_mask");
}

/* Its truth tells whether @mask holds any CPU. */
static const struct term *weight(struct walk *walk, const struct path_state *state,
				 const struct term *mask)
{
	const struct term *place = term_op(&walk->terms, "weight", mask, mask);
	const struct term *now = state_get(state, place);

	return now ? now : place;
}

/* The last CPU cannot go offline, so these masks always hold another. */
static bool holds_another(const struct term *mask)
{
	return mask->kind == TERM_NAME && name_in(mask->name, "cpu_online_mask cpu_active_mask");
}

/* Whether the helper passes over the dying CPU, even if its masks hold that. */
static bool skips_dying(const struct offline_check *check, const struct call *call, size_t count)
{
	const struct term *const *given = call->arguments;

	if (str_ends(call->name, "_but"))
		return given[count - 1] == check->dying;
	if (!str_starts(call->name, "cpumask_next") || given[0] != check->dying)
		return false;
	/*
	 * A search that wraps comes back to its start if there is no other CPU. Only the older
	 * cpumask_next_wrap(n, mask, start, wrap) stops before it.
	 */
	return !str_ends(call->name, "_wrap") || given[2] == check->dying ||
	       (count == 2 && holds_another(given[1]));
}

static const struct term *pick(struct walk *walk, const struct path_state *state,
			       const struct call *call)
{
	size_t count = MIN(call->node->kids.n - 1, WALK_MAX_ARGUMENTS);
	size_t masks_end = count - str_ends(call->name, "_but");
	/* These pick a CPU that is not in their last mask. */
	bool negates = strstr(call->name, "_andnot") || str_ends(call->name, "_zero");
	bool another = count && skips_dying(walk->context, call, count);
	bool bounded = !negates && !strstr(call->name, "_and") &&
		       holds_another(call->arguments[str_ends(call->name, "_wrap")]);
	bool found = str_eq(call->name, "cpumask_local_spread") ||
		     (name_in(call->name, PICKS_FROM_ONE) &&
		      state_truth(state, weight(walk, state, call->arguments[0])) == KNOWN_TRUE);

	for (size_t i = 0; i < count; i++)
		another |= negates && i + 1 == masks_end ?
				   has_dying(walk, call->arguments[i]) :
				   lacks_dying(walk, state, call->arguments[i]);
	return term_make(&walk->terms,
			 (struct term){ .kind = TERM_RESULT,
					.name = "pick",
					.number = another * PICK_ANOTHER | bounded * PICK_BOUNDED |
						  found * PICK_FOUND,
					.node = call->node });
}

static bool holds(struct walk *walk, const struct path_state *state, const struct term *left,
		  const char *op, const struct term *right)
{
	return state_truth(state, term_op(&walk->terms, op, left, right)) == KNOWN_TRUE;
}

static bool is_a_cpu(struct walk *walk, const struct path_state *state, const struct term *target)
{
	static const char *const limits[] = { "nr_cpu_ids", "nr_cpumask_bits", "NR_CPUS" };

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
		const struct term *limit = term_name(&walk->terms, limits[i]);

		if (holds(walk, state, target, "<", limit) ||
		    holds(walk, state, target, "!=", limit))
			return true;
	}
	return holds(walk, state, target, "cpu_online", target);
}

static void check_target(struct walk *walk, const struct path_state *state, const struct call *call)
{
	const struct offline_check *check = walk->context;
	const struct term *target = call->arguments[2];
	struct pmu_report report = { "hotplug-target", target->node, check->teardown->text,
				     .key = "dying" };
	bool picked = target->kind == TERM_RESULT && str_eq(target->name, "pick");

	if (target == check->dying || (picked && !(target->number & PICK_ANOTHER) &&
				       !holds(walk, state, target, "!=", check->dying))) {
		report.at = picked ? report.at : call->node;
		pmu_emit(check->ctx, report,
			 "the events may be migrated to the CPU that is going offline");
	}
	if (call->arguments[1] == target && target != check->dying)
		pmu_emit(check->ctx,
			 (struct pmu_report){
				 "hotplug-target", call->node, check->teardown->text,
				 .key = "source",
				 .cure = "Pass the CPU that is going offline as the source." },
			 "the events are migrated from the new CPU to itself, and stay behind");
	report.key = "none";
	report.as_note = picked && target->number & PICK_BOUNDED;
	if (picked && !(target->number & PICK_FOUND) && !is_a_cpu(walk, state, target))
		pmu_emit(check->ctx, report,
			 "the events are migrated without a test that a CPU was found");
}

/* The mask that it writes is its first argument. */
static bool makes_mask_without_dying(struct walk *walk, const struct path_state *state,
				     const struct call *call)
{
	const struct offline_check *check = walk->context;
	const struct term *const *given = call->arguments;

	if (str_eq(call->name, "cpumask_clear_cpus"))
		return given[1] == check->dying || lacks_dying(walk, state, given[0]);
	if (str_eq(call->name, "cpumask_andnot"))
		return lacks_dying(walk, state, given[1]) || has_dying(walk, given[2]);
	if (str_ends(call->name, "_or"))
		return lacks_dying(walk, state, given[1]) && lacks_dying(walk, state, given[2]);
	return name_in(call->name, "cpumask_and cpumask_copy") &&
	       (lacks_dying(walk, state, given[1]) || lacks_dying(walk, state, given[2]));
}

/* After "if (cpu != demo->cpu) return 0;", demo->cpu is the dying CPU too. */
static struct call with_dying(struct walk *walk, const struct path_state *state, struct call call)
{
	const struct offline_check *check = walk->context;

	for (size_t i = 0; i < WALK_MAX_ARGUMENTS; i++)
		if (holds(walk, state, call.arguments[i], "==", check->dying))
			call.arguments[i] = check->dying;
	return call;
}

/* Starts anew what is known of @mask. */
static void write_mask(struct walk *walk, struct path_state *state, const struct term *mask,
		       bool without_dying)
{
	const struct offline_check *check = walk->context;

	state_set(&walk->terms, state, spared(walk, mask),
		  without_dying ? check->dying : term_const(&walk->terms, 0, 0));
	state_set(&walk->terms, state, term_op(&walk->terms, "weight", mask, mask),
		  term_fresh(&walk->terms, 0));
}

static bool call(struct walk *walk, struct path_state *state, const struct call *raw)
{
	const struct offline_check *check = walk->context;
	const struct call known = with_dying(walk, state, *raw), *call = &known;
	const struct term *const *given = call->arguments, *value = NULL;

	if (name_in(call->name, CLEARS_CPU))
		write_mask(walk, state, given[1],
			   given[0] == check->dying || lacks_dying(walk, state, given[1]));
	else if (name_in(call->name, WRITES_MASK))
		write_mask(walk, state, given[0], makes_mask_without_dying(walk, state, call));
	if (name_in(call->name, "cpumask_weight cpumask_and cpumask_andnot cpumask_weighted_or"))
		value = weight(walk, state, given[0]);
	else if (str_eq(call->name, "cpumask_empty"))
		value = term_not(&walk->terms, weight(walk, state, given[0]));
	else if (name_in(call->name, "cpumask_of cpu_online"))
		value = term_op(&walk->terms, call->name, given[0], given[0]);
	else if (name_in(call->name, PICKS_ANY))
		value = pick(walk, state, call);
	else if (str_eq(call->name, MIGRATE))
		check_target(walk, state, raw);
	if (value)
		walk_result(walk, *state, value);
	return value;
}

/* A search of the online CPUs may stop at any, and else leaves nr_cpu_ids in its cursor. */
static enum known_truth loop(struct walk *walk, struct path_state *state, const struct node *node,
			     int round)
{
	const struct offline_check *check = walk->context;
	struct term found = { TERM_RESULT, .name = "pick", .node = node,
			      .number = PICK_FOUND | (check->still_online ? 0 : PICK_ANOTHER) };

	if (!node_is(node, NODE_EACH, "for_each_online_cpu") &&
	    !(node_is(node, NODE_EACH, "for_each_cpu") &&
	      node_is(node_kid(node, 1), NODE_NAME, "cpu_online_mask")))
		return NOT_KNOWN;
	state_set(&walk->terms, state, walk_place(walk, state, node_kid(node, 0)),
		  round ? term_name(&walk->terms, "nr_cpu_ids") : term_make(&walk->terms, found));
	return round ? KNOWN_FALSE : KNOWN_TRUE;
}

static void check_teardown(struct pmu_ctx *ctx, const struct node *teardown, bool still_online)
{
	static const struct hooks hooks = { .call = call, .loop = loop };
	SCRATCH(scratch);
	struct offline_check check = { ctx, teardown, NULL, still_online };
	struct walk *walk = walk_new(scratch, &ctx->program, &hooks, &check);
	const struct term *arguments[] = { term_name(&walk->terms, "$dying"), NULL };

	check.dying = arguments[0];
	walk->interests = MIGRATE " cpumask_* for_each_online_cpu";
	pmu_walk(ctx, walk, teardown, (struct path_state){ 0 }, arguments);
}

static bool runs_before_death(struct pmu_ctx *ctx, const struct nodes *scope,
			      const struct node *teardown)
{
	vec_each(function, scope) {
		code_each_call(setup, *function)
			if (node_calls(setup, SETUP_STATE) &&
			    node_find(node_argument(setup, 3), NODE_NAME, teardown->text))
				return hotplug_runs_on_cpu(ctx, setup);
	}
	return true;
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	if (!driver->behaviour->system || driver_store(driver, "scope"))
		return;
	vec_each(hotplug, &driver->behaviour->hotplugs) {
		vec_each(teardown, &hotplug->teardowns)
			if (hotplug->runs && program_reaches(&ctx->program, *teardown, MIGRATE))
				check_teardown(ctx, *teardown,
					       runs_before_death(ctx, &hotplug->scope, *teardown));
	}
}

PMU_RULES(rules, .for_pmu = check_pmu)
