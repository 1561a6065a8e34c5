// SPDX-License-Identifier: GPL-2.0-only
/* Only the counters of a CPU can follow a task. */
#include "base/str.h"
#include "stages/pmu/model/declared.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "task-context",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "A system PMU is in the hardware context, or open to task events",
		.harm = "Counters that the whole system shares cannot be charged to a task. "
			"task_ctx_nr defaults to perf_hw_context, so the core takes the PMU for "
			"the CPU's own and lets task events through to it.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.task_ctx_nr = perf_invalid_context,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set .task_ctx_nr to perf_invalid_context.",
	},
};

#define READS_CPU_REGISTER "rdmsr* rdpmc* read_sysreg* mfspr csr_read"

/* The CPU's own PMU serves generic events, or at least has state or registers in each CPU. */
static bool counts_elsewhere(struct pmu_ctx *ctx, const struct driver *driver)
{
	const struct init_outcome *outcomes = driver->behaviour->outcomes;

	return !outcomes[TYPE_HARDWARE].accepts && !outcomes[TYPE_RAW].accepts &&
	       !driver->behaviour->per_cpu && !pmu_delegates(ctx, driver) &&
	       !nodes_find(&driver->code, NODE_CALL, READS_CPU_REGISTER);
}

static void check_context(struct pmu_ctx *ctx, const struct driver *driver)
{
	const struct init_behaviour *behaviour = driver->behaviour;
	const struct node *store = driver_store(driver, "task_ctx_nr");
	bool hardware = behaviour->context == CONTEXT_HW;

	/* A PMU that asks for the software context, and hands out nothing, means to take tasks. */
	if (behaviour->context == CONTEXT_SW && !behaviour->scarce && !behaviour->for_cpu.binds)
		return;
	if ((behaviour->system && behaviour->takes_tasks) ||
	    (hardware && behaviour->for_cpu.accepts &&
	     (behaviour->system || !behaviour->takes_tasks || counts_elsewhere(ctx, driver))))
		declared_emit(
			ctx, driver,
			(struct pmu_report){
				"task-context",
				.fix = store ? edit_replace(ctx->arena, store_value(store),
							    "perf_invalid_context") :
					       edit_add_member(ctx->arena, driver->site,
							       "task_ctx_nr",
							       "perf_invalid_context") },
			behaviour->system && behaviour->takes_tasks ?
				"this PMU is served by one CPU, but accepts events that follow a task" :
				"this system PMU is in the hardware context, which is for the CPU's own PMU");
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct drivers configs = driver_configs(ctx, driver);

	if (!driver->init || pmu_served_by_core(ctx, driver))
		return;
	vec_each(config, &configs) {
		if (driver_store(config, "task_ctx_nr") != driver_store(driver, "task_ctx_nr"))
			config->behaviour = init_observe(ctx, config);
		check_context(ctx, config);
	}
}

PMU_RULES(rules, .for_pmu = check_pmu)
