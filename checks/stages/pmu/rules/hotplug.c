// SPDX-License-Identifier: GPL-2.0-only
/* What becomes of a system PMU when the CPU that serves it goes offline. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "hotplug-missing",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "A PMU that one CPU serves has no hotplug handling",
		.harm = "When that CPU goes offline its events stop for good, and new ones are "
			"bound to a CPU that is not there.",
		.bad = "demo->cpu = raw_smp_processor_id();\n"
		       "return perf_pmu_register(&demo->pmu, name, -1);",
		.good = "cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, name, NULL, demo_offline);\n"
			"...\n"
			"cpuhp_state_add_instance_nocalls(demo_state, &demo->node);",
		.cure = "Install an offline callback that migrates the events, and add an "
			"instance for each PMU. Or set .scope where the kernel has it.",
	},
	{
		.id = "hotplug-no-migrate",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "The offline callback does not migrate the open events",
		.harm = "New events go to the new CPU, but the open ones stay in the context of "
			"the dead one and stop counting.",
		.bad = "target = cpumask_any_but(cpu_online_mask, cpu);\n"
		       "if (target >= nr_cpu_ids)\n"
		       "\treturn 0;\n"
		       "demo->cpu = target;",
		.good = "target = cpumask_any_but(cpu_online_mask, cpu);\n"
			"if (target >= nr_cpu_ids)\n"
			"\treturn 0;\n"
			"perf_pmu_migrate_context(&demo->pmu, cpu, target);\n"
			"demo->cpu = target;",
		.cure = "Call perf_pmu_migrate_context() from the old CPU to the new one.",
	},
};

static bool note_migration(struct walk *walk, struct path_state *state, const struct call *call)
{
	(void)state;
	*(bool *)walk->context |= str_eq(call->name, MIGRATE);
	return false;
}

/* Whether some path of @teardown migrates, in a config in which @unless, if given, is false. */
static bool can_migrate(struct pmu_ctx *ctx, const struct node *teardown,
			const struct ifdef *unless)
{
	static const struct hooks hooks = { .call = note_migration };
	SCRATCH(scratch);
	bool migrates = false;
	struct walk *walk = walk_new(scratch, &ctx->program, &hooks, &migrates);
	struct path_state start = { 0 };

	walk->interests = MIGRATE;
	if (unless)
		state_assume(&walk->terms, &start, term_name(&walk->terms, unless->test),
			     !unless->value);
	pmu_walk(ctx, walk, teardown, start, NULL);
	return migrates || walk->gap;
}

static bool migrates_in_each_config(struct pmu_ctx *ctx, const struct node *teardown)
{
	struct nodes code = program_reach(&ctx->program, teardown);

	vec_each(call, program_calls(&ctx->program, MIGRATE)) {
		const struct ifdef *test = ifdef_open((*call)->ifdef, teardown->ifdef);

		/* Without these two options, no CPU goes offline. */
		if (test && nodes_has(&code, node_holder(*call)) &&
		    !name_in(test->test, "CONFIG_HOTPLUG_CPU CONFIG_SMP") &&
		    !can_migrate(ctx, teardown, test))
			return false;
	}
	return nodes_find(&code, NODE_CALL, MIGRATE) && can_migrate(ctx, teardown, NULL);
}

static void check_migration(struct pmu_ctx *ctx, const struct hotplug *hotplug)
{
	const struct node *chooser = NULL;
	bool migrates = false;

	if (!hotplug->runs) {
		pmu_emit(
			ctx,
			(struct pmu_report){ .rule = "hotplug-missing",
					     .at = hotplug->registration },
			"one CPU serves this PMU, and nothing moves it when that CPU goes offline");
		return;
	}
	vec_each(teardown, &hotplug->teardowns) {
		if (migrates_in_each_config(ctx, *teardown))
			migrates = true;
		else if (program_reaches(&ctx->program, *teardown, PICKS_ANY))
			chooser = *teardown;
	}
	if (chooser || !migrates)
		pmu_emit(ctx,
			 (struct pmu_report){ .rule = "hotplug-no-migrate",
					      .at = chooser ? chooser : hotplug->teardowns.at[0] },
			 "the offline callback leaves the open events on the CPU that is going");
}

/* It wants its events on a CPU, counts for more than that one, and yet names none to serve it. */
static void check_ownerless(struct pmu_ctx *ctx, const struct driver *driver,
			    const struct hotplug *hotplug)
{
	const struct init_behaviour *behaviour = driver->behaviour;
	const struct init_case for_task = { behaviour->usual, .target = ON_TASK };

	if (behaviour->context == CONTEXT_INVALID && behaviour->for_cpu.accepts &&
	    !behaviour->per_cpu && !hotplug->teardowns.n &&
	    !init_run_case(ctx, driver, for_task).accepts)
		pmu_emit(ctx,
			 (struct pmu_report){ "hotplug-missing", hotplug->registration,
					      .key = "ownerless" },
			 "this system PMU has no scope, cpumask or hotplug callback, so its "
			 "events end when the CPU that they were opened on goes offline");
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	if (driver_store(driver, "scope"))
		return;
	vec_each(hotplug, &driver->behaviour->hotplugs) {
		if (driver->behaviour->system)
			check_migration(ctx, hotplug);
		else
			check_ownerless(ctx, driver, hotplug);
	}
}

PMU_RULES(rules, .for_pmu = check_pmu)
