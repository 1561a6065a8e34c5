// SPDX-License-Identifier: GPL-2.0-only
/*
 * How add() fails, and whether a filter keeps it from being called where it must.
 * cocci/pmu explains filter-missing and filter-polarity.
 */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "add-return",
		.severity = SEVERITY_NOTE,
		.summary = "add fails with a positive value",
		.harm = "The core only tests for non-zero, but callers within a driver, and "
			"readers, expect a negative errno.",
		.bad = "if (idx == DEMO_COUNTERS)\n"
		       "\treturn 1;",
		.good = "if (idx == DEMO_COUNTERS)\n"
			"\treturn -EAGAIN;",
		.cure = "Return -EAGAIN when no counter is free.",
	},
};

#define THIS_CPU "smp_processor_id raw_smp_processor_id get_cpu"
/* Any other call that is given the CPU does something on it, and may fail for any reason. */
#define ABOUT_CPU \
	"cpumask_test_cpu test_bit BIT* cpu_* topology_* node_isset is_* likely unlikely WARN* READ_ONCE"

/* The only input: the CPU that runs the code. Its per-CPU data does not tell which that is. */
#define READS_HERE 1

/* How the latest test of the CPU came out. */
enum { TEST_PASSED = 1 << 0, TEST_FAILED = 1 << 1, TESTED = TEST_PASSED | TEST_FAILED };

struct filtering {
	const char *status; /* "filtered", "missing" or "exempt" */
	const char *reason;
};

struct cpu_test {
	const struct term *cpu;
	const struct node *mask_test;
};

static const struct term *load(struct walk *walk, const struct term *place, const struct node *node)
{
	const struct cpu_test *test = walk->context;

	(void)node;
	if (place->kind == TERM_MEMBER && place->left == walk->subject &&
	    name_in(place->name, "cpu oncpu"))
		return test->cpu;
	return NULL;
}

static bool takes_cpu(const struct call *call)
{
	for (size_t i = 0; i < WALK_MAX_ARGUMENTS; i++)
		if (call->arguments[i]->reads & READS_HERE)
			return true;
	return false;
}

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	const struct cpu_test *test = walk->context;

	if (name_in(call->name, THIS_CPU))
		walk_result(walk, *state, test->cpu);
	else if (!program_targets(walk->program, call->node)->n &&
		 !name_in(call->name, ABOUT_CPU) && takes_cpu(call))
		walk_result(walk, *state, term_fresh(&walk->terms, 0));
	else
		return false;
	return true;
}

static void decide(struct walk *walk, struct path_state *state, const struct term *term, bool truth)
{
	struct cpu_test *test = walk->context;

	if (!(term->reads & READS_HERE) || term->kind == TERM_CONST)
		return;
	state->marks = truth ? TEST_PASSED : TEST_FAILED;
	if (term->kind == TERM_RESULT && str_eq(term->name, "cpumask_test_cpu"))
		test->mask_test = term->node;
}

static const struct hooks hooks = { .load = load, .call = call, .decide = decide };

static struct walk *begin(struct arena *arena, struct pmu_ctx *ctx, struct cpu_test *test)
{
	struct walk *walk = walk_new(arena, &ctx->program, &hooks, test);

	walk->subject = term_name(&walk->terms, "$event");
	walk->terms.inputs.shallow = READS_HERE;
	walk->interests = THIS_CPU " cpumask_test_cpu";
	test->cpu = term_fresh(&walk->terms, READS_HERE);
	return walk;
}

/* The outcomes of a CPU test on which add() fails. */
static unsigned int check_add(struct pmu_ctx *ctx, const struct node *add)
{
	SCRATCH(scratch);
	struct cpu_test test = { 0 };
	struct walk *walk = begin(scratch, ctx, &test);
	const struct term *arguments[] = { term_address(&walk->terms, walk->subject), NULL };
	struct path_states ends = pmu_walk(ctx, walk, add, (struct path_state){ 0 }, arguments);
	unsigned int refused = 0;

	vec_each(end, &ends) {
		const struct term *value = end->value;
		const struct node *name = node_kid(end->exit, 0);

		if (value->kind != TERM_CONST || !value->number)
			continue;
		if (value->reads & READS_HERE)
			refused |= end->marks;
		if (value->number > 0)
			pmu_emit(ctx, (struct pmu_report){ .rule = "add-return", .at = end->exit },
				 "add fails with %s, not with a negative errno",
				 node_is(name, NODE_NAME, NULL) && !name->local ?
					 name->text :
					 arena_printf(scratch, "%lld", (long long)value->number));
	}
	return refused;
}

/* Returns whether the filter can keep anything off a CPU. */
static bool check_polarity(struct pmu_ctx *ctx, const struct node *filter, const char *member,
			   unsigned int refused)
{
	SCRATCH(scratch);
	bool true_skips = str_eq(member, "filter");
	struct cpu_test test = { 0 };
	struct walk *walk = begin(scratch, ctx, &test);
	const struct term *arguments[] = { term_address(&walk->terms, walk->subject), test.cpu,
					   NULL };
	struct path_states ends = pmu_walk(ctx, walk, filter, (struct path_state){ 0 }, arguments);
	struct path_states sides[2] = { 0 }, *skips = &sides[true_skips],
			   *runs = &sides[!true_skips];
	unsigned int skipped = 0, run = 0;

	vec_each(end, &ends)
		walk_split(walk, *end, end->value, &sides[1], &sides[0]);
	vec_each(state, skips)
		skipped |= state->marks;
	vec_each(state, runs)
		run |= state->marks;
	/* Without add() to go by, a mask lists the CPUs that the PMU supports. */
	if (!refused || refused == TESTED)
		refused = test.mask_test ? TEST_FAILED : 0;
	if (run & refused && skipped && !(skipped & refused))
		pmu_emit(ctx,
			 (struct pmu_report){ "filter-polarity",
					      test.mask_test ? test.mask_test : filter,
					      filter->text, .key = member },
			 "%s is true for \"%s\", but here it is true where the PMU %s count",
			 member, true_skips ? "skip this CPU" : "run here",
			 true_skips ? "can" : "cannot");
	return skips->n || walk->gap;
}

/* Why the PMU needs a filter, or, as "exempt", why not. */
static struct filtering need_of(struct pmu_ctx *ctx, const struct driver *driver,
				unsigned int refused)
{
	const struct init_behaviour *behaviour = driver->behaviour;

	if (!strv_has(&ctx->features.members, "filter") &&
	    !strv_has(&ctx->features.members, "filter_match"))
		return (struct filtering){ "exempt", "this kernel has no filter callback" };
	if (!behaviour->init)
		return (struct filtering){ "exempt", "its event_init was not analysed" };
	if (behaviour->for_cpu.binds || driver_store(driver, "scope"))
		return (struct filtering){ "exempt", "it binds its events to one CPU" };
	if (refused && (behaviour->takes_tasks || !behaviour->for_cpu.vets_cpu))
		return (struct filtering){ "missing", "its add refuses events by CPU" };
	if (!behaviour->takes_tasks)
		return (struct filtering){ "exempt", "it takes only events that stay on one CPU" };
	if (behaviour->for_cpu.vets_cpu ||
	    driver_has_capability(&ctx->program, driver, SEVERAL_CPU_PMUS))
		return (struct filtering){ "missing",
					   "it takes task events but serves only some CPUs" };
	return (struct filtering){ "exempt", "its events can run on any CPU" };
}

static struct filtering check_filter(struct pmu_ctx *ctx, const struct driver *driver)
{
	static const char *const members[] = { "filter", "filter_match" };
	struct nodes adds = driver_callbacks(&ctx->program, driver, "add");
	unsigned int refused = 0;
	struct filtering filtering;
	const char *present = NULL, *idle = NULL;

	vec_each(add, &adds)
		refused |= check_add(ctx, *add);
	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		struct nodes filters = driver_callbacks(&ctx->program, driver, members[i]);
		bool refuses = !filters.n;

		vec_each(filter, &filters)
			refuses |= check_polarity(ctx, *filter, members[i], refused);
		if (driver_store(driver, members[i]) &&
		    strv_has(&ctx->features.members, members[i]))
			*(refuses ? &present : &idle) = members[i];
	}
	if (present)
		return (struct filtering){ "filtered",
					   arena_printf(ctx->arena, "it has a %s", present) };
	filtering = need_of(ctx, driver, refused);
	if (str_eq(filtering.status, "missing"))
		pmu_emit(ctx, (struct pmu_report){ .rule = "filter-missing", .at = driver->site },
			 "this PMU needs a CPU filter, as %s, and %s", filtering.reason,
			 idle ? "its own never refuses one" : "has none");
	return filtering;
}

static void check_and_list(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct filtering filtering = check_filter(ctx, driver);
	struct strv members = str_split(ctx->arena, DRIVER_CALLBACKS, " ");
	json_t *callbacks;

	if (!pmu_covers(ctx, driver->site->file->path))
		return;
	callbacks = json_object();
	vec_each(member, &members) {
		struct nodes functions = driver_callbacks(&ctx->program, driver, *member);

		if (functions.n)
			json_object_set_new(callbacks, *member, json_text(functions.at[0]->text));
	}
	result_append(ctx->result, "pmus",
		      json_pack("{s:o, s:o, s:i, s:o, s:s, s:s}", "name", json_text(driver->name),
				"file", json_text(driver->site->file->path), "line",
				(int)driver->site->first->line, "callbacks", callbacks, "filter",
				filtering.status, "filter_reason", filtering.reason));
}

/* That a filter is absent and needed takes other files and the core's header to tell. */
static bool is_judged(const struct pmu_ctx *ctx, const struct finding *finding)
{
	vec_each(driver, &ctx->drivers)
		if (str_eq(finding->rule, "filter-missing") &&
		    pmu_finding_at(driver->site, finding))
			return true;
	return false;
}

PMU_RULES(rules, .for_pmu = check_and_list, .refutes = is_judged)
