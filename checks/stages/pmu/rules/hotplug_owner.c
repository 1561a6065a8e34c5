// SPDX-License-Identifier: GPL-2.0-only
/* Which CPU owns a system PMU, as CPUs come and go. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = { {
	.id = "hotplug-owner",
	.severity = SEVERITY_WARNING,
	.flags = RULE_MISSING_CODE,
	.summary =
		"A hotplug callback changes the owning CPU when it must not, or not when it must",
	.harm = "The open events and the new ones end up on different CPUs, which drive the same "
		"counters with no common lock. Or the PMU is left with no CPU at all.",
	.bad = "target = cpumask_any_but(cpu_online_mask, cpu);",
	.good = "if (cpu != demo->cpu)\n"
		"\treturn 0;\n"
		"target = cpumask_any_but(cpu_online_mask, cpu);",
	.cure = "Act only for the owner, migrate the events whenever the owner changes, and fall back "
		"on any online CPU.",
} };

#define TESTS_CPU "cpumask_test_cpu cpumask_test_and_clear_cpu"

enum { IS_OWNER = 1 << 0, MIGRATED = 1 << 1, TOOK_OVER = 1 << 2, HAD_NONE = 1 << 3 };

struct owner_check {
	struct pmu_ctx *ctx;
	const struct node *callback, *record, *store;
	const struct term *cpu;
};

/* Whether @term is something that the driver keeps, or a CPU that it takes from such a mask. */
static bool is_recorded(const struct term *term)
{
	if (term->kind == TERM_RESULT)
		return !name_in(term->name, "cpumask_any_but cpumask_any_and_but cpumask_next*");
	return term->kind == TERM_MEMBER || term->kind == TERM_INDEX || term->kind == TERM_DEREF ||
	       (term->kind == TERM_NAME && !str_eq(term->name, "nr_cpu_ids"));
}

static void decide_offline(struct walk *walk, struct path_state *state, const struct term *term,
			   bool truth)
{
	const struct owner_check *check = walk->context;

	if (truth &&
	    (term_is_op(term, "==") ?
		     (term->left == check->cpu && is_recorded(term->right)) ||
			     (term->right == check->cpu && is_recorded(term->left)) :
		     term->kind == TERM_RESULT && (strstr(term->name, "test") ||
						   name_in(term->name, "per_cpu this_cpu_read"))))
		state->marks |= IS_OWNER;
}

static bool call_offline(struct walk *walk, struct path_state *state, const struct call *call)
{
	const struct owner_check *check = walk->context;

	if (str_eq(call->name, MIGRATE) && !(state->marks & IS_OWNER))
		pmu_emit(check->ctx,
			 (struct pmu_report){ "hotplug-owner", call->node, check->callback->text,
					      .key = "not owner" },
			 "the PMU is handed on although the CPU that goes may not be its owner");
	return false;
}

static bool is_record(const struct owner_check *check, const struct term *term)
{
	return (term->kind == TERM_MEMBER || term->kind == TERM_NAME) &&
	       str_eq(term->name, check->record->text);
}

/* A test of a count of CPUs, or of a flag, which may tell the first CPU from the rest. */
static bool is_count(const struct term *test)
{
	const struct term *value = test;

	if (test->kind == TERM_OP && test->right)
		value = test->left->kind == TERM_CONST	? test->right :
			test->right->kind == TERM_CONST ? test->left :
							  test;
	return value->kind == TERM_FRESH || (value->kind == TERM_MEMBER && value == test) ||
	       (value->kind == TERM_RESULT &&
		name_in(value->name, "atomic_* refcount_* test_and_set_bit"));
}

/* "demo->cpu < 0", "demo->cpu == -1", "demo->cpu >= nr_cpu_ids" or "cpumask_empty(&demo->cpus)". */
static void decide_online(struct walk *walk, struct path_state *state, const struct term *term,
			  bool truth)
{
	const struct owner_check *check = walk->context;

	if (term->kind == TERM_RESULT &&
	    name_in(term->name, "cpumask_empty cpumask_intersects cpu_online"))
		state->marks |= truth == str_ends(term->name, "empty") ? HAD_NONE : 0;
	else if (is_count(term))
		state->marks |= HAD_NONE;
	else if (term_is_op(term, "==") &&
		 (is_record(check, term->left) || is_record(check, term->right)))
		state->marks |= truth ? HAD_NONE : 0;
	else if (term_is_op(term, "<") && is_record(check, term->left))
		state->marks |= truth == (term->right->kind == TERM_CONST) ? HAD_NONE : 0;
	else if (term_is_op(term, "<") &&
		 (is_record(check, term->right) ||
		  (term->left->kind == TERM_RESULT && name_in(term->left->name, PICKS_ANY))))
		state->marks |= truth ? 0 : HAD_NONE;
}

static void store_online(struct walk *walk, struct path_state *state, const struct term *place,
			 const struct node *node)
{
	struct owner_check *check = walk->context;

	if (is_record(check, place) && !(state->marks & HAD_NONE) &&
	    !node_find(node_holder(node), NODE_CALL, MIGRATE " kzalloc* kmalloc*")) {
		state->marks |= TOOK_OVER;
		check->store = node;
	}
}

static bool call_online(struct walk *walk, struct path_state *state, const struct call *call)
{
	(void)walk;
	state->marks |= str_eq(call->name, MIGRATE) ? MIGRATED : 0;
	return false;
}

/* The marks of the paths through the callback, together. A path that migrates gives none. */
static uint32_t run(struct owner_check *check, const struct hooks *hooks)
{
	SCRATCH(scratch);
	struct walk *walk = walk_near(scratch, check->ctx, hooks, check);
	const struct term *arguments[] = { term_name(&walk->terms, "$cpu"), NULL };
	struct path_states ends;
	uint32_t marks = 0;

	check->cpu = arguments[0];
	walk->interests = MIGRATE " " TESTS_CPU;
	ends = pmu_walk(check->ctx, walk, check->callback, (struct path_state){ 0 }, arguments);
	vec_each(end, &ends)
		marks |= end->marks & MIGRATED ? 0 : end->marks;
	return marks;
}

/* Any CPU can reach registers that are mapped, so none of the preferred ones is needed. */
static void check_fallback(struct pmu_ctx *ctx, const struct driver *driver,
			   const struct node *teardown)
{
	struct nodes code = program_reach(&ctx->program, teardown),
		     reading = code_of(ctx, driver, "read");
	const struct node *narrow = NULL;

	vec_each(function, &code) {
		code_each_call(pick, *function) {
			if (!node_calls(pick, PICKS_ANY))
				continue;
			if (!strstr(pick->text, "_and") &&
			    node_find(pick, NODE_NAME, "cpu_online_mask cpu_active_mask"))
				return;
			narrow = pick;
		}
	}
	if (narrow && nodes_find(&reading, NODE_CALL, READS_REGISTER) &&
	    !driver->behaviour->per_cpu && !nodes_find(&code, NODE_CALL, "cpumask_local_spread") &&
	    !nodes_find(&code, NODE_EACH, "for_each_*"))
		pmu_emit(ctx,
			 (struct pmu_report){ "hotplug-owner", narrow, teardown->text,
					      .key = "no fallback" },
			 "if no CPU of this mask is left, the events stay on the one that goes");
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	static const struct hooks offline = { .call = call_offline, .decide = decide_offline };
	static const struct hooks online = { .store = store_online,
					     .call = call_online,
					     .decide = decide_online };
	const struct node *record = driver->behaviour->owner;

	if (!driver->behaviour->system || driver_store(driver, "scope"))
		return;
	vec_each(hotplug, &driver->behaviour->hotplugs) {
		vec_each(teardown, &hotplug->teardowns) {
			if (!program_summary(&ctx->program, *teardown, MIGRATE).mentions)
				continue;
			run(&(struct owner_check){ ctx, .callback = *teardown }, &offline);
			check_fallback(ctx, driver, *teardown);
		}
		for (size_t i = 0; record && i < hotplug->startups.n; i++) {
			struct owner_check check = { ctx, hotplug->startups.at[i],
						     .record = record };

			if (run(&check, &online) & TOOK_OVER)
				pmu_emit(
					ctx,
					(struct pmu_report){ "hotplug-owner", check.store,
							     check.callback->text,
							     .key = "taken over" },
					"a CPU that comes online takes the PMU over, and leaves its events behind");
		}
	}
}

PMU_RULES(rules, .for_pmu = check_pmu)
