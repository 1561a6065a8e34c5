// SPDX-License-Identifier: GPL-2.0-only
/*
 * A core that revokes open events calls del and destroy from perf_pmu_unregister(), and refuses
 * to unregister a PMU with event_unmapped while it has events. What the callbacks use must
 * therefore stay until that call has succeeded.
 */
#include "base/str.h"
#include "stages/pmu/model/device.h"
#include "stages/pmu/model/release.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "unregister-order",
		.severity = SEVERITY_ERROR,
		.summary = "What a PMU needs is freed or unmapped before it is unregistered",
		.harm = "Where perf_pmu_unregister() revokes the open events, it calls del and "
			"destroy for each. They then use freed memory, or registers that are "
			"unmapped or have no clock. On any kernel it uses the struct pmu itself.",
		.bad = "iounmap(demo->base);\n"
		       "perf_pmu_unregister(&demo->pmu);",
		.good = "perf_pmu_unregister(&demo->pmu);\n"
			"iounmap(demo->base);",
		.cure = "Unregister the PMU first. If a managed action does that, it runs after "
			"remove: make the other resources managed too.",
	},
	{
		.id = "unregister-busy",
		.severity = SEVERITY_ERROR,
		.summary = "A PMU with event_unmapped is torn down although unregistering can fail",
		.harm = "The core cannot revoke the events of a PMU that has event_unmapped. While "
			"there is one, perf_pmu_unregister() returns -EBUSY and leaves the PMU "
			"registered, with callbacks that use whatever the driver goes on to free.",
		.bad = "perf_pmu_unregister(&demo->pmu);\n"
		       "kfree(demo);",
		.good = "ret = perf_pmu_unregister(&demo->pmu);\n"
			"if (ret)\n"
			"\treturn ret;\n"
			"kfree(demo);",
		.cure = "Test the result, and keep the PMU and all that it uses if the call fails. "
			"Or unregister it only in the exit of the module that .module names.",
	},
};

#define REGISTER "perf_pmu_register"
#define UNREGISTER "perf_pmu_unregister"
#define TWO_CURSORS "list_for_each_entry_safe* hlist_for_each_entry_safe"
#define SMALL_CALLEE 40 /* nodes */
#define RUNS_ACTIONS "devm_release_action devm_remove_action* devres_release*"

/*
 * The marks of a path. It forks at each release, and the new path follows that release alone:
 * to keep every set of releases apart would double the paths at each.
 */
#define REGISTERED (1U << 31)
#define REFUSED (1U << 30)
#define DEFERRED (1U << 29) /* a managed action will unregister the PMU */
#define FOLLOWED (DEFERRED - 1) /* the number of that release, from 1 */
#define MANAGED "$managed" /* the place that holds what that action is given */

struct teardown {
	struct pmu_ctx *ctx;
	const struct node *entry_point;
	VEC(struct removal) removals;
	VEC(struct release) releases;
	const struct removal *refused;
	const struct term *refused_pmu;
};

/* @call may be about several PMUs, as in a driver with a callback for each kind of unit. */
static bool all_need(struct walk *walk, const struct path_state *state, const struct node *call,
		     const struct term *pmu, const struct release *release)
{
	const struct teardown *teardown = walk->context;

	vec_each(removal, &teardown->removals)
		if (removal->call == call && !removal_needs(walk, state, removal, pmu, release))
			return false;
	return true;
}

/* The release that this path follows, or NULL. */
static const struct release *followed(const struct teardown *teardown,
				      const struct path_state *state)
{
	return state->marks & FOLLOWED ? &teardown->releases.at[(state->marks & FOLLOWED) - 1] :
					 NULL;
}

static void check_release(struct walk *walk, const struct path_state *state,
			  const struct removal *removal, const struct term *pmu)
{
	const struct teardown *teardown = walk->context;
	const struct release *release = followed(teardown, state);

	if (release && all_need(walk, state, removal->call, pmu, release))
		pmu_emit(teardown->ctx,
			 (struct pmu_report){ "unregister-order", release->call,
					      teardown->entry_point->text,
					      .key = release->call->text },
			 "%s releases %s, which the PMU needs until %s has returned",
			 release->call->text,
			 node_spelling(teardown->ctx->arena, release->argument),
			 pmu ? UNREGISTER "()" : "the managed action that unregisters it");
}

static void report_busy(const struct teardown *teardown, const struct node *call, const char *how)
{
	pmu_emit(teardown->ctx,
		 (struct pmu_report){ "unregister-busy", call, .via = teardown->entry_point->text },
		 "this PMU has event_unmapped, so this fails while it has events, %s", how);
}

static void unregister(struct walk *walk, struct path_state state, const struct call *call)
{
	struct teardown *teardown = walk->context;
	const struct term *pmu = term_deref(&walk->terms, call->arguments[0]);
	const struct node *user = call->node->parent;
	struct path_state refused = state;

	user = user->kind == NODE_CAST ? user->parent : user;
	vec_each(removal, &teardown->removals) {
		if (removal->call != call->node)
			continue;
		check_release(walk, &state, removal, pmu);
		if (!removal->in_use || !driver_store(removal->driver, "event_unmapped"))
			continue;
		if (user->kind == NODE_STATEMENT) {
			report_busy(teardown, call->node, "but the result is ignored");
			continue;
		}
		teardown->refused = removal;
		teardown->refused_pmu = pmu;
		refused.marks |= REFUSED;
		walk_result(walk, refused, walk_error(walk, call->node, WALK_OTHER_ERRNO));
	}
	state.marks &= ~REFUSED;
	walk_result(walk, state, term_const(&walk->terms, 0, 0));
}

static bool may_matter(const struct teardown *teardown, const struct release *release)
{
	vec_each(removal, &teardown->removals)
		if (removal_may_need(&teardown->ctx->program, removal, release))
			return true;
	return false;
}

static void note_release(struct walk *walk, struct path_state state, const struct call *call)
{
	struct teardown *teardown = walk->context;
	size_t at = released_argument(call->node);
	struct release release = { call->node, node_argument(call->node, at), call->arguments[at],
				   place_of(&state, call->arguments[at]) };
	size_t index = 0;

	if (!release.argument || !may_matter(teardown, &release))
		return;
	if (state.marks & REFUSED &&
	    removal_needs(walk, &state, teardown->refused, teardown->refused_pmu, &release))
		report_busy(teardown, teardown->refused->call, "but the teardown goes on");
	while (index < teardown->releases.n &&
	       (teardown->releases.at[index].call != release.call ||
		teardown->releases.at[index].place != release.place))
		index++;
	if (index == teardown->releases.n)
		vec_push(teardown->ctx->arena, &teardown->releases, release);
	state.marks |= (uint32_t)index + 1;
	walk_result(walk, state, term_const(&walk->terms, 0, 0));
}

static bool leads_to(struct walk *walk, const struct call *call, const char *list)
{
	vec_each(target, program_targets(walk->program, call->node))
		if (program_summary(walk->program, *target, list).mentions)
			return true;
	return false;
}

/* Such as a helper that finds the driver's struct from the PMU or the device. */
static bool is_small(struct walk *walk, const struct call *call)
{
	const struct nodes *targets = program_targets(walk->program, call->node);

	return targets->n == 1 &&
	       program_summary(walk->program, targets->at[0], UNREGISTER).nodes <= SMALL_CALLEE;
}

static bool defers_unregister(struct walk *walk, const struct call *call)
{
	struct nodes actions = { 0 };

	if (!name_in(call->name, DEFERS))
		return false;
	program_pointees(walk->program, node_argument(call->node, 1), &actions);
	program_close(walk->program, &actions);
	return nodes_find(&actions, NODE_CALL, UNREGISTER);
}

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	bool forks = state->marks & REGISTERED && !(state->marks & FOLLOWED);

	if (str_eq(call->name, UNREGISTER)) {
		unregister(walk, *state, call);
		return true;
	}
	/* A set-up helper undoes its own failures, and is walked on its own. */
	if (str_eq(call->name, REGISTER) || leads_to(walk, call, REGISTER)) {
		walk_result(walk, *state, walk_error(walk, call->node, WALK_OTHER_ERRNO));
		state->marks |= REGISTERED;
		walk_result(walk, *state, term_const(&walk->terms, 0, 0));
		return true;
	}
	if (defers_unregister(walk, call)) {
		walk_result(walk, *state, walk_error(walk, call->node, WALK_OTHER_ERRNO));
		state->marks |= DEFERRED;
		state_set(&walk->terms, state, term_name(&walk->terms, MANAGED),
			  term_root(term_deref(&walk->terms, call->arguments[2])));
		walk_result(walk, *state, term_const(&walk->terms, 0, 0));
		return true;
	}
	if (forks && name_in(call->name, RELEASES))
		note_release(walk, *state, call);
	/* To follow every ops pointer that may free something would take too many paths. */
	if (!program_targets(walk->program, call->node)->n || is_small(walk, call) ||
	    leads_to(walk, call, UNREGISTER) ||
	    (forks && *call->name && leads_to(walk, call, RELEASES)))
		return false;
	walk_result(walk, *state, term_fresh(&walk->terms, 0));
	return true;
}

/* What a loop begins with: the list that it walks, or the first value of its counter. */
static const struct node *origin_of(const struct node *loop)
{
	const struct node *start = node_kid(loop, 0);

	if (loop->kind == NODE_EACH)
		return node_kid(loop, 1 + name_in(loop->text, TWO_CURSORS));
	if (start->kind == NODE_DECLARATION)
		return node_last(node_kid(start, 0));
	return node_is(start, NODE_ASSIGN, "=") ? node_last(start) : start;
}

/* Loops with one origin begin at the same unit, so one can free what a later one unregisters. */
static enum known_truth loop(struct walk *walk, struct path_state *state, const struct node *node,
			     int round)
{
	const struct node *origin = origin_of(node), *cursor = node_kid(node, 0);
	const struct term *first;

	if (node->kind != NODE_EACH)
		cursor = node_is(node_kid(node, 2), NODE_STEP, NULL) ?
				 node_kid(node_kid(node, 2), 0) :
				 NULL;
	if (round || !origin || origin->kind == NODE_EMPTY || !node_is(cursor, NODE_NAME, NULL))
		return NOT_KNOWN;
	/* A loop that registers may fail at any unit, and a later one undoes those before it. */
	if (program_reaches(walk->program, node, REGISTER))
		return NOT_KNOWN;
	/* A unit that is taken off its list is not met again. */
	if (node_find(node, NODE_CALL, "list_del* list_move* hlist_del*") &&
	    !program_reaches(walk->program, node, UNREGISTER))
		return NOT_KNOWN;
	first = origin == node_last(node) ? term_name(&walk->terms, node->text) :
					    walk_value(walk, state, origin);
	state_set(&walk->terms, state, walk_place(walk, state, cursor),
		  term_op(&walk->terms, "first", first, first));
	return NOT_KNOWN;
}

/* Adds the calls of perf_pmu_unregister() in @code. */
static void add_removals(struct teardown *teardown, const struct nodes *code, bool at_exit,
			 bool at_boot)
{
	struct pmu_ctx *ctx = teardown->ctx;

	vec_each(driver, &ctx->drivers) {
		/* An open event pins .module, so there is none when the module's exit runs. */
		bool in_use = ctx->features.revokes && !at_boot &&
			      !(at_exit && driver_store(driver, "module"));

		vec_each(call, &driver->removals)
			if (nodes_has(code, node_holder(*call)))
				vec_push(ctx->arena, &teardown->removals,
					 ((struct removal){ driver, *call, event_code(ctx, driver),
							    in_use }));
	}
}

/* The managed actions of @probe, which run after remove, and all that they call. */
static struct nodes managed_actions(struct pmu_ctx *ctx, const struct node *probe)
{
	struct nodes code = program_reach(&ctx->program, probe), actions = { 0 };

	vec_each(function, &code) {
		node_walk(node, *function)
			if (node_calls(node, DEFERS))
				program_pointees(&ctx->program, node_argument(node, 1), &actions);
	}
	program_close(&ctx->program, &actions);
	return actions;
}

/* Whether a path through probe has released a part of the unit that its managed action is given. */
static bool releases_managed(struct walk *walk, const struct path_state *end)
{
	const struct term *unit = state_get(end, term_name(&walk->terms, MANAGED));
	const struct release *release = followed(walk->context, end);

	return unit && release &&
	       (stems_from(release->place, unit) ||
		term_deref(&walk->terms, release->what) == unit);
}

static void check_entry_point(struct pmu_ctx *ctx, const struct entry_points *entries,
			      const struct node *function)
{
	static const struct hooks hooks = { .call = call, .loop = loop };
	SCRATCH(scratch);
	struct teardown teardown = { ctx, .entry_point = function };
	struct nodes code = program_reach(&ctx->program, function);
	bool sets_up = nodes_find(&code, NODE_CALL, REGISTER);
	struct walk *walk = walk_new(scratch, &ctx->program, &hooks, &teardown);
	/* Built-in code that undoes its own set-up does so before any user can open an event. */
	bool at_boot = sets_up && !file_is_modular(ctx->sources, function->file->path);
	struct path_states ends;
	size_t direct;

	add_removals(&teardown, &code, function == entries->exit, at_boot);
	direct = teardown.removals.n;
	if (sets_up && !nodes_find(&code, NODE_CALL, RUNS_ACTIONS)) {
		struct nodes actions = managed_actions(ctx, function);

		add_removals(&teardown, &actions, false, at_boot);
	}
	vec_each(binding, &entries->bindings) {
		struct nodes actions;

		if (binding->remove != function || nodes_find(&code, NODE_CALL, RUNS_ACTIONS))
			continue;
		actions = managed_actions(ctx, binding->probe);
		add_removals(&teardown, &actions, false, false);
	}
	if (!teardown.removals.n)
		return;
	ends = pmu_walk(ctx, walk, function,
			(struct path_state){ .marks = sets_up ? 0 : REGISTERED }, NULL);
	vec_each(end, &ends)
		for (size_t i = direct; i < teardown.removals.n; i++)
			if (!sets_up || releases_managed(walk, end))
				check_release(walk, end, &teardown.removals.at[i], NULL);
}

static void check_unregister(struct pmu_ctx *ctx, const struct syntax *file)
{
	struct entry_points entries = entry_points_of(ctx, file);

	vec_each(function, &file->top)
		if (is_entry_point(&ctx->program, *function) ||
		    ((*function)->kind == NODE_FUNCTION &&
		     program_reaches(&ctx->program, *function, REGISTER)))
			check_entry_point(ctx, &entries, *function);
}

PMU_RULES(rules, .for_file = check_unregister)
