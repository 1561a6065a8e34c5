// SPDX-License-Identifier: GPL-2.0-only
/*
 * What event_init answers to the events of other PMUs, and to its own.
 * cocci/pmu explains errno-foreign, errno-owned and init-early-write.
 */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "init-no-type-test",
		.severity = SEVERITY_ERROR,
		.summary = "event_init has no ownership test",
		.harm = "The core offers generic events, and those of unknown type, to every "
			"PMU. One that does not test the type takes events that belong to the "
			"CPU's PMU, or refuses them for it.",
		.bad = "static int demo_event_init(struct perf_event *event)\n"
		       "{\n"
		       "\tevent->hw.config = event->attr.config;\n"
		       "\treturn 0;\n"
		       "}",
		.good = "static int demo_event_init(struct perf_event *event)\n"
			"{\n"
			"\tif (event->attr.type != event->pmu->type)\n"
			"\t\treturn -ENOENT;\n"
			"\tevent->hw.config = event->attr.config;\n"
			"\treturn 0;\n"
			"}",
		.cure = "Start with a test of event->attr.type against event->pmu->type, and "
			"return -ENOENT if they differ. The core has already set event->pmu, so "
			"testing that alone proves nothing.",
	},
};

static bool refuses_at(const struct init_outcome *outcome, const struct node *at)
{
	vec_each(refusal, &outcome->refusals)
		if (refusal->at == at)
			return true;
	return false;
}

static bool claims_by_config(const struct init_outcome *outcome)
{
	vec_each(refusal, &outcome->refusals)
		if (refusal->enoent && refusal->tested.guard & READS_CONFIG)
			return outcome->accepts;
	return false;
}

/* Whether another PMU of the same machine takes some events of the fixed @type. */
static bool is_shared(const struct pmu_ctx *ctx, const struct driver *driver, int type)
{
	const struct syntax *file = driver->site->file;

	vec_each(other, &ctx->drivers) {
		const struct init_behaviour *rival = other->behaviour;
		const char *path = other->site->file->path;

		/* Two PMUs that register the same fixed type never meet. */
		if (rival->init == driver->behaviour->init ||
		    (rival->registered == driver->behaviour->registered &&
		     rival->registered != TYPE_DYNAMIC))
			continue;
		if ((other->site->file == file ||
		     (path_arch(path) && path_links(file->path, path))) &&
		    claims_by_config(&rival->outcomes[type]))
			return true;
	}
	return false;
}

static bool is_movable_type_test(struct arena *arena, const struct node *statement)
{
	const struct node *test = node_kid(statement, 0), *then = node_kid(statement, 1);

	if (statement->kind != NODE_IF || statement->kids.n != 2 || then->kind != NODE_RETURN ||
	    !node_find(then, NODE_NAME, "ENOENT") || !node_find(test, NODE_MEMBER, "type"))
		return false;
	node_walk(node, test) {
		const struct node *variable = node->local;

		if (node->kind == NODE_CALL ||
		    (variable && variable->parent->kind != NODE_FUNCTION &&
		     (!variable->kids.n || local_values(arena, variable).n > 1)))
			return false;
	}
	return true;
}

/* The fix, if event_init has its type test further down: do that first. */
static struct edits hoist_type_test(struct pmu_ctx *ctx, const struct node *init)
{
	const struct node *first = NULL;

	vec_each(statement, &node_last(init)->kids) {
		if (is_movable_type_test(ctx->arena, *statement))
			return first ? edit_hoist(ctx->arena, *statement, first) :
				       (struct edits){ 0 };
		if (!first && (*statement)->kind != NODE_DECLARATION)
			first = *statement;
	}
	return (struct edits){ 0 };
}

static const char *errno_of(struct pmu_ctx *ctx, const struct node *at)
{
	return at->kind == NODE_CALL ? "a callee's error" : node_spelling(ctx->arena, at);
}

static void report_foreign(struct pmu_ctx *ctx, const struct driver *driver,
			   const struct init_outcome *outcome, const struct refusal *refusal,
			   const char *event)
{
	const struct node *init = driver->behaviour->init;
	struct pmu_report report = { "errno-foreign", refusal->at, init->text,
				     .key = errno_of(ctx, refusal->at) };

	if (refusal->enoent || refusal->forwarded)
		return;
	refusal_describe(ctx->arena, outcome, refusal, &report);
	if (!(refusal->tested.seen & READS_TYPE))
		report.fix = hoist_type_test(ctx, init);
	pmu_emit(ctx, report, "event_init returns %s for %s, which ends the search for its PMU",
		 report.key, event);
}

/*
 * The core has zeroed hw. An architecture's own PMUs see only events that its CPU's PMU has declined,
 * and one of several CPU PMUs only those that its twin sets up anew.
 */
static bool is_harmless_write(struct pmu_ctx *ctx, const struct driver *driver,
			      const struct node *write)
{
	bool in_hw = false;

	node_walk(node, write)
		in_hw |= str_eq(program_tag(&ctx->program, node), "hw_perf_event");
	return in_hw && ((node_is(write->parent, NODE_ASSIGN, "=") &&
			  node_is_null(node_last(write->parent))) ||
			 path_arch(driver->site->file->path) ||
			 driver_has_capability(&ctx->program, driver, SEVERAL_CPU_PMUS));
}

static void check_foreign(struct pmu_ctx *ctx, const struct driver *driver)
{
	const struct init_behaviour *behaviour = driver->behaviour;
	const struct init_outcome *outcome = &behaviour->outcomes[TYPE_FOREIGN];

	if (outcome->unread)
		return;
	/* Every error and write then follows from this one fault. */
	if (outcome->accepts) {
		pmu_emit(ctx,
			 (struct pmu_report){ .rule = "init-no-type-test", .at = behaviour->init },
			 "event_init can accept an event of any type, and so take it from its PMU");
		return;
	}
	vec_each(refusal, &outcome->refusals)
		report_foreign(ctx, driver, outcome, refusal, "an event of another type");
	vec_each(write, &outcome->writes) {
		struct pmu_report report = { "init-early-write", *write, behaviour->init->text,
					     (*write)->text,
					     .fix = hoist_type_test(ctx, behaviour->init) };

		report.as_note = is_harmless_write(ctx, driver, *write);
		pmu_emit(ctx, report, "%s is written before the event is known to be this PMU's",
			 node_spelling(ctx->arena, *write));
	}
}

/* With a shared type, the first test of the config is part of the ownership test. */
static bool before_claim(struct tested tested)
{
	return !(tested.seen & READS_CONFIG) ||
	       (tested.guard & READS_CONFIG && !(tested.prior & READS_CONFIG));
}

static void check_fixed_type(struct pmu_ctx *ctx, const struct driver *driver, int type)
{
	const struct init_outcome *outcome = &driver->behaviour->outcomes[type];
	bool generic = type == TYPE_HARDWARE || type == TYPE_HW_CACHE;
	bool shared = !generic && is_shared(ctx, driver, type);
	bool one_of_several =
		generic && driver_has_capability(&ctx->program, driver, SEVERAL_CPU_PMUS);

	vec_each(refusal, &outcome->refusals) {
		if (!outcome->accepts && type != driver->behaviour->registered &&
		    driver->behaviour->registered != TYPE_RAW)
			report_foreign(ctx, driver, outcome, refusal,
				       "a type that it never accepts");
		else if (shared && before_claim(refusal->tested))
			report_foreign(ctx, driver, outcome, refusal,
				       "a config that another PMU of the same type may own");
		else if (one_of_several && refusal->tested.guard == READS_CPU)
			report_foreign(ctx, driver, outcome, refusal,
				       "a generic event on a CPU that another PMU serves");
	}
}

/* Whether some code sends events of a fixed type here, by rewriting attr.type. */
static bool gets_forwarded(const struct pmu_ctx *ctx, const struct driver *driver)
{
	vec_each(store, program_stores(&ctx->program, "type"))
		if (driver->identity.global && (*store)->file == driver->site->file &&
		    node_find(*store, NODE_NAME, driver->identity.global->text) &&
		    str_eq(program_owner(&ctx->program, *store), "perf_event_attr"))
			return true;
	return false;
}

static bool may_pass_on(const struct pmu_ctx *ctx, const struct driver *driver, int type,
			const struct refusal *refusal)
{
	const struct init_behaviour *behaviour = driver->behaviour;
	struct tested tested = refusal->tested;
	bool mode = tested.guard & READS_MODE && !(tested.guard & READS_CONFIG);

	/* "Not my type" and "no such hardware" come before the request is looked at. */
	if (!(tested.seen & READS_REQUEST) || tested.guard == READS_TYPE || refusal->forwarded ||
	    (!(tested.seen & READS_TYPE) && !(tested.guard & READS_REQUEST)))
		return true;
	for (int fixed = 0; fixed < TYPE_MAX; fixed++) {
		const struct init_outcome *outcome = &behaviour->outcomes[fixed];

		/* A generic or raw event that it cannot map, as in armpmu_map_hw_event(). */
		if (outcome->accepts && refuses_at(outcome, refusal->at) &&
		    (!mode || is_shared(ctx, driver, fixed)))
			return true;
		/*
		 * If it also accepts a fixed type that another PMU shares, -ENOENT for its dynamic
		 * type is legal too: s390 has one PMU for counting and one for sampling.
		 */
		if (outcome->accepts && type == TYPE_DYNAMIC && is_shared(ctx, driver, fixed))
			return true;
	}
	/* As with AMD's IBS, to which the core PMU forwards precise events. */
	return tested.guard & READS_CONFIG && gets_forwarded(ctx, driver);
}

static void check_owned(struct pmu_ctx *ctx, const struct driver *driver, int type)
{
	const struct init_outcome *outcome = &driver->behaviour->outcomes[type];

	vec_each(refusal, &outcome->refusals) {
		struct pmu_report report = { "errno-owned", refusal->at,
					     .via = driver->behaviour->init->text };

		if (!refusal->enoent ||
		    (!outcome->accepts && type != driver->behaviour->registered) ||
		    may_pass_on(ctx, driver, type, refusal))
			continue;
		refusal_describe(ctx->arena, outcome, refusal, &report);
		/* An error kept in a variable, or made by a helper, may serve other callers too. */
		if (node_is(refusal->at->parent, NODE_RETURN, NULL) &&
		    program_calls(&ctx->program, node_holder(refusal->at)->text)->n <= 1)
			report.fix = edit_replace(
				ctx->arena, node_find(refusal->at, NODE_NAME, "ENOENT"), "EINVAL");
		pmu_emit(ctx, report,
			 "event_init returns -ENOENT for an event that is known to be its own");
	}
}

static void check_ownership(struct pmu_ctx *ctx, const struct driver *driver)
{
	if (!driver->behaviour->init)
		return;
	for (int type = 0; type < TYPES; type++)
		if (driver->behaviour->outcomes[type].unread)
			pmu_unchecked(ctx, CAUSE_NOT_MODELLED, driver->init->file,
				      driver->init->text, driver->behaviour->outcomes[type].unread);
	check_foreign(ctx, driver);
	if (driver->behaviour->outcomes[TYPE_FOREIGN].accepts)
		return;
	for (int type = 0; type < TYPE_MAX; type++)
		check_fixed_type(ctx, driver, type);
	for (int type = 0; type <= TYPE_DYNAMIC; type++)
		check_owned(ctx, driver, type);
}

/* Whether some path of event_init makes the error, or the write, that @finding is about. */
static bool is_reached(const struct driver *driver, const struct finding *finding)
{
	const struct init_outcome *outcomes = driver->behaviour->outcomes;

	if (str_eq(finding->rule, "init-early-write")) {
		vec_each(write, &outcomes[TYPE_FOREIGN].writes)
			if (pmu_finding_at(*write, finding))
				return true;
		return false;
	}
	for (int type = 0; type < TYPES; type++) {
		vec_each(refusal, &outcomes[type].refusals)
			if (pmu_finding_at(refusal->at, finding) &&
			    refusal->enoent == str_eq(finding->rule, "errno-owned"))
				return true;
	}
	return false;
}

/* Whether @finding is in an event_init that was walked, on a line that no path gets to. */
static bool is_dead_code(const struct pmu_ctx *ctx, const struct finding *finding)
{
	bool walked = false;

	if (!name_in(finding->rule, "errno-owned errno-foreign init-early-write") ||
	    strv_has(&ctx->incomplete, finding->file))
		return false;
	vec_each(driver, &ctx->drivers) {
		if (!driver->init || finding->line < driver->init->first->line ||
		    finding->line > driver->init->last->line ||
		    !str_eq(driver->init->file->path, finding->file))
			continue;
		if (is_reached(driver, finding))
			return false;
		walked = true;
	}
	return walked;
}

PMU_RULES(rules, .for_pmu = check_ownership, .refutes = is_dead_code)
