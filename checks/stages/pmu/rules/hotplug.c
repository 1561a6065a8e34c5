// SPDX-License-Identifier: GPL-2.0-only
/* What becomes of a system PMU when the CPU that serves it goes offline. */
#include <string.h>
#include <sys/param.h>

#include "base/str.h"
#include "stages/pmu/rules/rules.h"

#define PICKS_ANY \
	"cpumask_any* cpumask_first* cpumask_last cpumask_next* cpumask_local_spread cpumask_nth* cpumask_random"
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

/* A static function whose name its file does not use again. */
static bool is_dead(const struct node *function)
{
	unsigned int uses = 0;

	if (function->kind != NODE_FUNCTION || !function->internal)
		return false;
	vec_each(token, &function->file->code)
		uses += token_is(token, function->text);
	return uses == 1;
}

struct nodes hotplug_scope(struct audit *audit, const struct driver *driver,
			   const struct node *registration)
{
	struct nodes members = { 0 }, scope = { 0 };

	file_members(audit->arena, registration->file, &members);
	if (driver->site->file != registration->file)
		file_members(audit->arena, driver->site->file, &members);
	vec_each(member, &members)
		if ((*member)->kind == NODE_FUNCTION &&
		    (!node_find(*member, NODE_CALL, "cpuhp_*") || !is_dead(*member)))
			vec_push(audit->arena, &scope, *member);
	/* The hotplug state may be set up by a helper in another file. */
	members = nodes_copy(audit->arena, &scope);
	program_close(&audit->program, &members);
	vec_each(function, &members)
		if (node_find(*function, NODE_CALL, "cpuhp_*"))
			nodes_add(audit->arena, &scope, *function);
	return scope;
}

struct nodes hotplug_teardowns(struct audit *audit, const struct nodes *scope)
{
	struct nodes teardowns = { 0 };

	vec_each(function, scope) {
		node_walk(node, *function)
			if (node_calls(node, SETUP_STATE))
				program_pointees(&audit->program, node_argument(node, 3),
						 &teardowns);
	}
	return teardowns;
}

struct offline_check {
	struct audit *audit;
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
	struct pmu_report fault = { "hotplug-target", target->node, check->teardown->text,
				    .key = "dying" };
	bool picked = target->kind == TERM_RESULT && str_eq(target->name, "pick");

	if (target == check->dying || (picked && !(target->number & PICK_ANOTHER) &&
				       !holds(walk, state, target, "!=", check->dying))) {
		fault.at = picked ? fault.at : call->node;
		audit_report(check->audit, fault,
			     "the events may be migrated to the CPU that is going offline");
	}
	if (call->arguments[1] == target && target != check->dying)
		audit_report(check->audit,
			     (struct pmu_report){
				     "hotplug-target", call->node, check->teardown->text,
				     .key = "source",
				     .cure = "Pass the CPU that is going offline as the source." },
			     "the events are migrated from the new CPU to itself, and stay behind");
	fault.key = "none";
	fault.as_note = picked && target->number & PICK_BOUNDED;
	if (picked && !(target->number & PICK_FOUND) && !is_a_cpu(walk, state, target))
		audit_report(check->audit, fault,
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

static void check_teardown(struct audit *audit, const struct node *teardown, bool still_online)
{
	static const struct hooks hooks = { .call = call, .loop = loop };
	SCRATCH(scratch);
	struct offline_check check = { audit, teardown, NULL, still_online };
	struct walk *walk = walk_new(scratch, &audit->program, &hooks, &check);
	const struct term *arguments[] = { term_name(&walk->terms, "$dying"), NULL };

	check.dying = arguments[0];
	walk->interests = MIGRATE " cpumask_* for_each_online_cpu";
	audit_walk(audit, walk, teardown, (struct path_state){ 0 }, arguments);
}

/* The states before CPUHP_BRINGUP_CPU are torn down after the CPU has died. */
static bool runs_before_death(struct audit *audit, const struct nodes *scope,
			      const struct node *teardown)
{
	vec_each(function, scope) {
		node_walk(node, *function) {
			int64_t number, bringup;
			const char *state;

			if (!node_calls(node, SETUP_STATE) || !node_argument(node, 3) ||
			    !node_find(node_argument(node, 3), NODE_NAME, teardown->text))
				continue;
			if (program_constant(&audit->program, node_argument(node, 0), &number) &&
			    interface_constant(&audit->program, "CPUHP_BRINGUP_CPU", &bringup))
				return number > bringup;
			/* The tree has no cpuhotplug.h. */
			state = node_spelling(audit->arena, node_argument(node, 0));
			return !strstr(state, "PREPARE") && !strstr(state, "DEAD");
		}
	}
	return true;
}

/* The member or global that event_init takes the owning CPU from, if it plainly does. */
static const struct node *owner_record(const struct driver *driver)
{
	vec_each(write, &driver->behaviour->for_cpu.writes) {
		const struct node *value = node_last((*write)->parent);

		if (!node_is(*write, NODE_MEMBER, "cpu"))
			continue;
		if (node_calls(value, "cpumask_first cpumask_any"))
			value = node_bare(node_argument(value, 0));
		if (node_is(value, NODE_MEMBER, NULL) ||
		    (node_is(value, NODE_NAME, NULL) && !value->local))
			return value;
	}
	return NULL;
}

static bool updates(struct c_program *program, const struct nodes *code, const struct node *record)
{
	const char *owner = record->kind == NODE_MEMBER ? program_owner(program, record) : NULL;

	vec_each(function, code) {
		node_walk(node, *function) {
			const struct node *target = NULL;

			if (node->kind == NODE_ASSIGN)
				target = node_kid(node, 0);
			else if (node_calls(node, "WRITE_ONCE cpumask_copy cpumask_set_cpu"))
				target = node_bare(
					node_argument(node, str_ends(node->text, "_cpu")));
			if (node_is(target, record->kind, record->text) &&
			    (!owner || !program_owner(program, target) ||
			     str_eq(owner, program_owner(program, target))))
				return true;
		}
	}
	return false;
}

static void check_owner(struct audit *audit, const struct driver *driver,
			const struct nodes *teardowns)
{
	const struct node *record = owner_record(driver);
	struct nodes code = nodes_copy(audit->arena, teardowns);

	program_close(&audit->program, &code);
	if (record && !updates(&audit->program, &code, record))
		audit_report(
			audit,
			(struct pmu_report){
				"event-cpu", record, driver->behaviour->init->text, .key = "stale",
				.cure = "Store the new CPU there when the events are migrated." },
			"new events are bound to %s, which hotplug does not update",
			node_spelling(audit->arena, record));
}

static void check_registration(struct audit *audit, const struct driver *driver,
			       const struct node *registration)
{
	struct nodes scope = hotplug_scope(audit, driver, registration);
	struct nodes teardowns = hotplug_teardowns(audit, &scope);
	const struct node *chooser = NULL;
	bool migrates = false;

	if (!teardowns.n || (nodes_find(&scope, NODE_CALL, "cpuhp_setup_state_multi") &&
			     !nodes_find(&scope, NODE_CALL, "cpuhp_state_add_instance*"))) {
		audit_report(
			audit, (struct pmu_report){ .rule = "hotplug-missing", .at = registration },
			"one CPU serves this PMU, and nothing moves it when that CPU goes offline");
		return;
	}
	vec_each(teardown, &teardowns) {
		if (program_reaches(&audit->program, *teardown, MIGRATE)) {
			migrates = true;
			check_teardown(audit, *teardown,
				       runs_before_death(audit, &scope, *teardown));
		} else if (program_reaches(&audit->program, *teardown, PICKS_ANY)) {
			chooser = *teardown;
		}
	}
	if (migrates)
		check_owner(audit, driver, &teardowns);
	if (chooser || !migrates)
		audit_report(
			audit,
			(struct pmu_report){ .rule = "hotplug-no-migrate",
					     .at = chooser ? chooser : teardowns.at[0] },
			"the offline callback leaves the open events on the CPU that is going");
}

/* It wants its events on a CPU, counts for more than that one, and yet names none to serve it. */
static void check_ownerless(struct audit *audit, const struct driver *driver,
			    const struct node *registration)
{
	struct nodes scope = hotplug_scope(audit, driver, registration);
	const struct init_behaviour *behaviour = driver->behaviour;
	const struct init_case for_task = { behaviour->usual, .target = ON_TASK };

	if (behaviour->context == CONTEXT_INVALID && behaviour->for_cpu.accepts &&
	    !behaviour->per_cpu && !hotplug_teardowns(audit, &scope).n &&
	    !init_run_case(audit, driver, for_task).accepts)
		audit_report(
			audit,
			(struct pmu_report){ "hotplug-missing", registration, .key = "ownerless" },
			"this system PMU has no scope, cpumask or hotplug callback, so its "
			"events end when the CPU that they were opened on goes offline");
}

void check_hotplug(struct audit *audit, const struct driver *driver)
{
	if (driver_store(driver, "scope"))
		return;
	vec_each(registration, &driver->registrations) {
		if (driver->behaviour->system)
			check_registration(audit, driver, *registration);
		else if (driver->behaviour->init)
			check_ownerless(audit, driver, *registration);
	}
}
