// SPDX-License-Identifier: GPL-2.0-only
/* A system PMU's events must all be on the one CPU that serves it. */
#include "base/str.h"
#include "stages/pmu/model/declared.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "event-cpu",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "Events are not bound to the one CPU that serves the PMU",
		.harm = "Events opened on different CPUs land in different contexts, which "
			"program the same counters with no common lock and rotate apart. A "
			"system-wide tool counts everything once for each CPU, and hotplug "
			"migrates only some of the events. For counters that are only read, or "
			"handed out under a lock, it is a note. The core leaves event->cpu alone for a PMU with .scope too.",
		.bad = "if (event->cpu < 0)\n"
		       "\treturn -EINVAL;\n"
		       "return 0;",
		.good = "if (event->cpu < 0)\n"
			"\treturn -EINVAL;\n"
			"event->cpu = demo->cpu;\n"
			"return 0;",
		.cure = "Set event->cpu to the owning CPU in event_init, or refuse any other, "
			"and keep that CPU up to date in the hotplug callbacks. For counters "
			"that are only read, it is enough to set .scope where the kernel has it.",
	},
};

#define LOCKS "raw_spin_lock* raw_spin_trylock* spin_lock* spin_trylock*"

static bool add_takes_lock(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct nodes code = driver_callbacks(&ctx->program, driver, "add");

	program_close(&ctx->program, &code);
	vec_each(function, &code) {
		/* A lock further away guards something else, as in the Intel IOMMU's ecmd_submit_sync(). */
		if (!strstr((*function)->file->text, "perf_event"))
			continue;
		node_walk(node, *function)
			if (node_calls(node, LOCKS) ||
			    name_in(guarded_lock(node), "raw_spinlock* spinlock*"))
				return true;
	}
	return false;
}

static void check_binding(struct pmu_ctx *ctx, const struct driver *driver)
{
	const struct init_behaviour *behaviour = driver->behaviour;
	struct pmu_report report = { "event-cpu", behaviour->init,
				     .as_note = !behaviour->scarce || add_takes_lock(ctx, driver) };

	/* A trace goes to the buffer of whichever CPU started it. */
	if (!behaviour->system || !behaviour->for_cpu.leaves_cpu ||
	    driver_store(driver, "setup_aux"))
		return;
	if (!driver_store(driver, "scope")) {
		pmu_emit(ctx, report,
			 "one CPU serves this PMU, but event_init leaves the event on any CPU");
		return;
	}
	/* .scope never rewrites event->cpu: it is enough only for counters that are just read. */
	if (!behaviour->scarce || add_takes_lock(ctx, driver))
		return;
	report.as_note = behaviour->per_cpu;
	report.cure = "Set event->cpu to one CPU of the scope in event_init, or hand out and "
		      "program the counters under a raw_spinlock_t.";
	pmu_emit(
		ctx, report,
		"add hands out shared counters without a lock, and .scope leaves the event on any CPU");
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

static void check_owner(struct pmu_ctx *ctx, const struct driver *driver,
			const struct nodes *teardowns)
{
	const struct node *record = driver->behaviour->owner;
	struct nodes code = nodes_copy(ctx->arena, teardowns);

	program_close(&ctx->program, &code);
	if (record && nodes_find(&code, NODE_CALL, MIGRATE) &&
	    !updates(&ctx->program, &code, record))
		pmu_emit(ctx,
			 (struct pmu_report){
				 "event-cpu", record, driver->behaviour->init->text, .key = "stale",
				 .cure = "Store the new CPU there when the events are migrated." },
			 "new events are bound to %s, which hotplug does not update",
			 node_spelling(ctx->arena, record));
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	if (driver->init && !pmu_served_by_core(ctx, driver))
		check_binding(ctx, driver);
	vec_each(hotplug, &driver->behaviour->hotplugs)
		if (hotplug->runs && !driver_store(driver, "scope"))
			check_owner(ctx, driver, &hotplug->teardowns);
}

PMU_RULES(rules, .for_pmu = check_pmu)
