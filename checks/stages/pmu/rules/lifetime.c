// SPDX-License-Identifier: GPL-2.0-only
/* What set-up leaves behind when it fails, what removal leaves behind, and in which order. */
#include "base/str.h"
#include "stages/pmu/model/device.h"
#include "stages/pmu/model/resource.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "hotplug-leak",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "A hotplug state or instance is left behind on an error or remove path",
		.harm = "The next CPU to come or go runs a callback in an unloaded module, or "
			"on freed memory. A leaked dynamic state also uses up one of a few "
			"slots. A state of built-in code, whose callbacks stay, is a note.",
		.bad = "demo_state = ret;\n"
		       "return platform_driver_register(&demo_driver);",
		.good = "demo_state = ret;\n"
			"ret = platform_driver_register(&demo_driver);\n"
			"if (ret)\n"
			"\tcpuhp_remove_multi_state(demo_state);\n"
			"return ret;",
		.cure = "Remove the state or instance on every path that fails after it was set "
			"up, and in remove or exit.",
	},
	{
		.id = "hotplug-order",
		.severity = SEVERITY_WARNING,
		.summary = "The offline callback is run for a PMU that is not registered",
		.harm = "Removing an instance or state runs the offline callback on each CPU. "
			"That migrates the PMU's contexts. Where struct pmu has pmu_cpu_context, "
			"they exist only between perf_pmu_register() and perf_pmu_unregister(). "
			"The rule is off for any other kernel.",
		.bad = "ret = perf_pmu_register(&demo->pmu, name, -1);\n"
		       "if (ret)\n"
		       "\tcpuhp_state_remove_instance(demo_state, &demo->node);",
		.good = "ret = perf_pmu_register(&demo->pmu, name, -1);\n"
			"if (ret)\n"
			"\tcpuhp_state_remove_instance_nocalls(demo_state, &demo->node);",
		.cure = "Use the _nocalls form, or remove the instance while the PMU is still "
			"registered.",
	},
	{
		.id = "register-leak",
		.severity = SEVERITY_ERROR,
		.flags = RULE_MISSING_CODE,
		.summary = "A registered PMU is left behind on an error or remove path",
		.harm = "The PMU stays on the core's list after its memory is freed or its "
			"module unloaded, and any user's perf_event_open() can call into it.",
		.bad = "ret = perf_pmu_register(&demo->pmu, name, -1);\n"
		       "if (ret)\n"
		       "\treturn ret;\n"
		       "return cpuhp_state_add_instance(demo_state, &demo->node);",
		.good = "ret = perf_pmu_register(&demo->pmu, name, -1);\n"
			"if (ret)\n"
			"\treturn ret;\n"
			"ret = cpuhp_state_add_instance(demo_state, &demo->node);\n"
			"if (ret)\n"
			"\tperf_pmu_unregister(&demo->pmu);\n"
			"return ret;",
		.cure = "Call perf_pmu_unregister() on every path that fails after the "
			"registration, and in remove or exit.",
	},
};

#define MIGRATION \
	MIGRATE " cpumask_* cpu_to_node topology_* irq_set_affinity* WARN* hlist_entry* container_of dev_* pr_*"
#define RUNS_TEARDOWN "cpuhp_state_remove_instance cpuhp_remove_state"

/* A mark beside the HELD_ bits: the PMU is registered, whoever is to unregister it. */
#define LIVE (1U << HELD_KINDS)
/* In remove: the path depends on something other than what probe left in the driver data. */
#define UNSURE (LIVE << 1)
#define DRIVER_DATA "$drvdata"

struct lifetime_check {
	struct held_resources resources;
	const struct syntax *file;
	struct entry_points entries;
	bool modular;

	/*
	 * Cleanup code tests what it has to undo in ways that cannot be followed. For leaks
	 * it is trusted to give back whatever it can; for the order it is walked.
	 */
	bool ordering;
	const struct node *probe; /* set while remove is walked, from where this has succeeded */
};

/* "if (!state) state = ..." in built-in code sets the state up once, for all devices and for good. */
static bool is_permanent(const struct lifetime_check *check, const struct node *call)
{
	for (const struct node *node = call; node->parent && !check->modular; node = node->parent) {
		const struct node *test = node_kid(node->parent, 0);

		if (node->parent->kind == NODE_IF && node->position == 1 &&
		    node_is(test, NODE_UNARY, "!") && node_is(node_kid(test, 0), NODE_NAME, NULL) &&
		    !node_kid(test, 0)->local)
			return true;
	}
	return false;
}

static void take(struct walk *walk, struct path_state state, const struct call *call, uint32_t bit)
{
	bool numbered = bit == HELD_DYNAMIC_STATE && node_find(call->node, NODE_NAME, "CPUHP_*");

	walk_result(walk, state, walk_error(walk, call->node, WALK_OTHER_ERRNO));
	if (!(bit & HELD_STATES) || !is_permanent(walk->context, call->node))
		state.marks |= bit | (bit == HELD_PMU ? LIVE : 0);
	walk_result(walk, state, term_const(&walk->terms, numbered, 0));
}

/* The offline callback that the removal @call runs, and what that calls. */
static struct nodes teardown_of(struct lifetime_check *check, const struct node *call)
{
	struct c_program *program = &check->resources.ctx->program;
	bool instance = str_ends(call->text, "instance");
	uint32_t state = resource_state(&check->resources, call);
	struct nodes code = { 0 };

	vec_each(top, &check->file->top) {
		node_walk(node, *top)
			if (node_calls(node, SETUP_STATE) &&
			    str_ends(node->text, "multi") == instance &&
			    (state == HELD_DYNAMIC_STATE ||
			     state == resource_state(&check->resources, node)))
				program_pointees(program, node_argument(node, 3), &code);
	}
	program_close(program, &code);
	return code;
}

/* Skipping the callback is a safe fix only if it has no other work, such as stopping the hardware. */
static bool only_migrates(struct c_program *program, const struct nodes *code)
{
	vec_each(function, code) {
		node_walk(node, *function)
			if (node->kind == NODE_CALL && !name_in(node->text, MIGRATION) &&
			    !program_targets(program, node)->n)
				return false;
	}
	return true;
}

static void check_order(struct lifetime_check *check, const struct path_state *state,
			const struct node *call)
{
	struct pmu_ctx *ctx = check->resources.ctx;
	struct pmu_report report = { .rule = "hotplug-order", .at = call };
	struct nodes teardown;

	if (!check->ordering || !node_calls(call, RUNS_TEARDOWN) || state->marks & LIVE)
		return;
	teardown = teardown_of(check, call);
	if (!nodes_find(&teardown, NODE_CALL, MIGRATE))
		return;
	if (only_migrates(&ctx->program, &teardown))
		report.fix = edit_replace(ctx->arena, node_kid(call, 0),
					  arena_printf(ctx->arena, "%s_nocalls", call->text));
	pmu_emit(
		ctx, report,
		"this runs the offline callback, which migrates the events of a PMU that is not registered");
}

/* A managed action runs on failure and on removal, after those that are added later. */
static void defer(struct walk *walk, struct path_state state, const struct call *call)
{
	struct lifetime_check *check = walk->context;
	const struct term *action = call->arguments[1];
	const struct node *function = action->kind == TERM_FUNCTION ? action->node : NULL;
	const struct term *error = walk_error(walk, call->node, WALK_OTHER_ERRNO);

	check_order(check, &state, program_reaches(walk->program, function, RUNS_TEARDOWN));
	if (!str_ends(call->name, "_or_reset"))
		walk_result(walk, state, error);
	state.marks &= ~usage_within(&check->resources, function).gives;
	walk_result(walk, state, error);
	walk_result(walk, state, term_const(&walk->terms, 0, 0));
}

static const struct term *driver_data(struct walk *walk, const struct path_state *state)
{
	return state_get(state, term_name(&walk->terms, DRIVER_DATA));
}

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	struct lifetime_check *check = walk->context;
	const struct nodes *targets = program_targets(walk->program, call->node);
	struct usage usage = usage_of_call(&check->resources, call->node);
	bool local = true;

	if (str_ends(call->name, "_set_drvdata"))
		state_set(&walk->terms, state, term_name(&walk->terms, DRIVER_DATA),
			  call->arguments[1]);
	if (str_ends(call->name, "_get_drvdata") && driver_data(walk, state)) {
		walk_result(walk, *state, driver_data(walk, state));
		return true;
	}
	if (usage.takes) {
		take(walk, *state, call, usage.takes);
		return true;
	}
	if (name_in(call->name, DEFERS)) {
		defer(walk, *state, call);
		return true;
	}
	check_order(check, state, call->node);
	state->marks &= ~(usage.gives | (usage.gives == HELD_PMU ? LIVE : 0));
	vec_each(target, targets) {
		struct usage inner = usage_within(&check->resources, *target);

		if (inner.takes ||
		    (inner.gives && (check->ordering || call->node->parent->kind == NODE_CLEANUP)))
			return false;
		usage.gives |= inner.gives;
		local &= (*target)->file == check->file;
	}
	if (!targets->n || (local && !usage.gives))
		return false;
	state->marks &= ~usage.gives;
	walk_result(walk, *state, term_fresh(&walk->terms, 0));
	return true;
}

static enum known_truth loop(struct walk *walk, struct path_state *state, const struct node *node,
			     int round)
{
	struct lifetime_check *check = walk->context;
	struct usage usage = usage_within(&check->resources, node);

	if (!usage.takes && !check->ordering)
		state->marks &= ~usage.gives;
	/* Each round has a PMU of its own. */
	if (!usage.takes && usage.gives & HELD_PMU && check->ordering && round)
		state->marks |= LIVE;
	return NOT_KNOWN;
}

/* Whether the walk of probe has seen all that can give @term its value. */
static bool is_from_probe(struct walk *walk, const struct path_state *state,
			  const struct term *term)
{
	const struct lifetime_check *check = walk->context;
	const struct term *data = driver_data(walk, state);

	if (term->kind == TERM_OP)
		return is_from_probe(walk, state, term->left) &&
		       (!term->right || is_from_probe(walk, state, term->right));
	if (term->kind == TERM_RESULT)
		return node_holder(term->node) == check->probe;
	if (term->kind != TERM_MEMBER || !data || term->left != term_deref(&walk->terms, data))
		return term->kind == TERM_CONST ||
		       (term->kind == TERM_NAME && str_starts(term->name, "CONFIG_"));
	return !program_stores(walk->program, term->name)->n;
}

static void decide(struct walk *walk, struct path_state *state, const struct term *term, bool truth)
{
	const struct lifetime_check *check = walk->context;

	(void)truth;
	if (check->probe && !is_from_probe(walk, state, term))
		state->marks |= UNSURE;
}

static bool may_fail(const struct path_state *end)
{
	const struct term *value = end->value;
	struct value_range range = state_range(end, value);

	/* AE_ERROR, and the like. */
	if (value->kind == TERM_NAME && str_ends(value->name, "_ERROR"))
		return true;
	return range.high < 0 ||
	       (value->kind == TERM_RESULT && range.low < 0 && !node_holder(end->exit)->tag);
}

static void report_held(struct lifetime_check *check, const struct node *at, uint32_t held,
			const char *when)
{
	struct pmu_ctx *ctx = check->resources.ctx;
	bool stays = held & HELD_STATES &&
		     (file_is_built_in(ctx->sources, check->file->path) ||
		      (!check->modular &&
		       str_ends(initcall_of(node_holder(at)) ? initcall_of(node_holder(at)) : "",
				"_initcall")));

	for (uint32_t bit = 1; bit & HELD_ANY; bit <<= 1)
		if (held & bit)
			pmu_emit(ctx,
				 (struct pmu_report){ resource_rule(bit), at,
						      .key = resource_name(bit),
						      .as_note = bit & HELD_STATES && stays },
				 "%s stays registered %s", resource_name(bit), when);
}

static const struct binding *binding_of(const struct lifetime_check *check,
					const struct node *probe)
{
	vec_each(binding, &check->entries.bindings)
		if (binding->probe == probe)
			return binding;
	return NULL;
}

static struct walk *begin(struct arena *arena, struct lifetime_check *check)
{
	static const struct hooks hooks = { .call = call, .loop = loop, .decide = decide };
	struct walk *walk = walk_new(arena, &check->resources.ctx->program, &hooks, check);

	walk->interests = "perf_pmu_* cpuhp_* " DEFERS;
	return walk;
}

/* A remove that can release everything may still have a path that does not. */
static void check_early_return(struct walk *walk, const struct binding *binding,
			       struct path_state bound)
{
	struct lifetime_check *check = walk->context;
	uint32_t gives = usage_within(&check->resources, binding->remove).gives & ~HELD_STATES;
	struct path_states ends;

	if (!(bound.marks & gives))
		return;
	check->probe = binding->probe;
	bound.value = NULL;
	ends = pmu_walk(check->resources.ctx, walk, binding->remove, bound, NULL);
	check->probe = NULL;
	vec_each(end, &ends)
		if (!(end->marks & UNSURE))
			report_held(check, binding->remove, end->marks & gives,
				    "after the device is removed");
}

/* Returns what the function holds when it succeeds. */
static uint32_t check_failures(struct lifetime_check *check, const struct node *function)
{
	SCRATCH(scratch);
	const struct binding *binding = binding_of(check, function);
	bool builtin = !check->modular && !binding;
	struct walk *walk = begin(scratch, check);
	struct path_states ends;
	uint32_t kept = 0;

	check->ordering = false;
	ends = pmu_walk(check->resources.ctx, walk, function, (struct path_state){ 0 }, NULL);
	vec_each(end, &ends) {
		uint32_t held = end->marks & HELD_ANY;

		if (state_range(end, end->value).high >= 0)
			kept |= held;
		if (binding && state_truth(end, end->value) == KNOWN_FALSE)
			check_early_return(walk, binding, *end);
		/* Built-in code stays, so a PMU that it did register goes on working. */
		if (builtin && held & HELD_PMU)
			continue;
		/* A state that the first device sets up is there for the others. */
		if (function != check->entries.init)
			held &= ~(usage_within(&check->resources, check->entries.exit).gives &
				  HELD_STATES);
		if (may_fail(end) && !code_drops_result(check->resources.ctx, function))
			report_held(check, end->exit, held, "when this returns an error");
	}
	return kept;
}

static void check_removal(struct lifetime_check *check, const struct node *function, uint32_t kept,
			  uint32_t given_elsewhere)
{
	const struct entry_points *entries = &check->entries;
	const struct binding *binding = binding_of(check, function);
	uint32_t at_exit = usage_within(&check->resources, entries->exit).gives;

	if (binding && (binding->remove || check->modular)) {
		kept &= ~(usage_within(&check->resources, binding->remove).gives |
			  (at_exit & HELD_STATES));
		report_held(check, binding->remove ? binding->remove : binding->variable, kept,
			    "after the device is removed");
	} else if (function == entries->init && entries->exit) {
		report_held(check, entries->exit, kept & ~at_exit, "after the module is unloaded");
	} else if (!binding && function != entries->init && (given_elsewhere || check->modular)) {
		report_held(check, function, kept & ~given_elsewhere,
			    "for good: no function of this file removes it");
	}
}

static const struct node *static_pmu(const struct node *call)
{
	const struct node *argument = node_argument(call, 0), *name = node_bare(argument);

	return argument != name && node_is(name, NODE_NAME, NULL) && !name->local ? name : NULL;
}

/* One bit stands for all of a driver's PMUs. Those that have a name can be told apart by it. */
static void check_named_pmus(struct lifetime_check *check)
{
	struct pmu_ctx *ctx = check->resources.ctx;
	struct strv removed = { 0 };

	vec_each(call, program_calls(&ctx->program, "perf_pmu_unregister")) {
		if ((*call)->file != check->file)
			continue;
		if (!static_pmu(*call))
			return;
		strv_push(ctx->arena, &removed, static_pmu(*call)->text);
	}
	vec_each(call, program_calls(&ctx->program, "perf_pmu_register"))
		if ((*call)->file == check->file && removed.n && static_pmu(*call) &&
		    !strv_has(&removed, static_pmu(*call)->text))
			report_held(check, *call, HELD_PMU, "after the module is unloaded");
}

static void check_lifetime(struct pmu_ctx *ctx, const struct syntax *file)
{
	struct lifetime_check check = { .resources.ctx = ctx, .file = file };
	struct nodes members = { 0 }, starts = { 0 };
	uint32_t given = 0;

	file_members(ctx->arena, file, &members);
	check.entries = entry_points_of(ctx, file);
	check.modular = file_is_modular(ctx->sources, file->path);
	if (check.modular && check.entries.exit)
		check_named_pmus(&check);
	vec_each(function, &members) {
		bool entry_point = is_entry_point(&ctx->program, *function);
		struct usage usage;

		if (!entry_point && ((*function)->kind != NODE_FUNCTION || (*function)->internal))
			continue;
		usage = usage_within(&check.resources, *function);
		given |= usage.takes ? 0 : usage.gives;
		if (entry_point && (usage.takes || usage.gives))
			nodes_add(ctx->arena, &starts, *function);
	}
	vec_each(function, &starts) {
		SCRATCH(scratch);
		struct usage usage = usage_within(&check.resources, *function);
		struct nodes code = program_reach_handed(&ctx->program, *function);

		if (usage.takes)
			check_removal(&check, *function, check_failures(&check, *function), given);
		check.ordering = true;
		if (ctx->features.contexts_in_pmu && (usage.takes | usage.gives) & HELD_PMU &&
		    nodes_find(&code, NODE_CALL, RUNS_TEARDOWN))
			pmu_walk(ctx, begin(scratch, &check), *function,
				 (struct path_state){ .marks = usage.takes & HELD_PMU ? 0 : LIVE },
				 NULL);
	}
}

PMU_RULES(rules, .for_file = check_lifetime)
