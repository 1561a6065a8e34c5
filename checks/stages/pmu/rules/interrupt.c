// SPDX-License-Identifier: GPL-2.0-only
/* A system PMU's overflow interrupt must fire on the CPU that owns its events. */
#include <string.h>

#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "irq-affinity",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "An overflow interrupt is not pinned to the owning CPU, or does not "
			   "move with it",
		.harm = "The core keeps the handler out of add, del and read by turning "
			"interrupts off on the events' CPU. On any other CPU the handler races "
			"with them.",
		.bad = "ret = devm_request_irq(dev, irq, demo_isr, 0, name, demo);",
		.good = "ret = devm_request_irq(dev, irq, demo_isr,\n"
			"\t\t       IRQF_NOBALANCING | IRQF_NO_THREAD, name, demo);\n"
			"...\n"
			"irq_set_affinity(irq, cpumask_of(demo->cpu));",
		.cure = "Request it with IRQF_NOBALANCING, and call irq_set_affinity() wherever "
			"the owning CPU is chosen: in probe and in the hotplug callbacks.",
	},
};

#define REQUESTS "request_irq devm_request_irq request_threaded_irq devm_request_threaded_irq"
#define PINS "irq_set_affinity irq_set_affinity_hint irq_set_affinity_and_hint irq_force_affinity"

/* The arguments are: [device,] number, handler, [thread,] flags. */
static const struct node *flags_of(const struct node *request)
{
	return node_argument(request, 2 + str_starts(request->text, "devm_") +
					      !!strstr(request->text, "threaded"));
}

static bool handles_events(struct pmu_ctx *ctx, const struct node *request)
{
	struct nodes code = { 0 };

	for (size_t i = 1; node_argument(request, i) != flags_of(request); i++)
		program_pointees(&ctx->program, node_argument(request, i), &code);
	program_close(&ctx->program, &code);
	vec_each(function, &code) {
		node_walk(node, *function)
			if ((node->kind == NODE_VARIABLE && str_eq(node->tag, "perf_event")) ||
			    node_calls(node, "local64_* perf_aux_*"))
				return true;
	}
	return false;
}

/* Whether anything pins the interrupt before the first CPU goes offline. */
static bool pinned_at_first(struct pmu_ctx *ctx, const struct nodes *scope,
			    const struct nodes *teardowns)
{
	struct nodes offline = nodes_copy(ctx->arena, teardowns);

	program_close(&ctx->program, &offline);
	vec_each(function, scope)
		if (!nodes_has(&offline, *function) &&
		    program_reaches(&ctx->program, *function, PINS))
			return true;
	return false;
}

static void check_request(struct pmu_ctx *ctx, const struct hotplug *hotplug,
			  const struct node *request)
{
	const struct nodes *scope = &hotplug->scope, teardowns = hotplug->teardowns;
	struct pmu_report report = { "irq-affinity", request, .key = "unpinned",
				     .as_note = !handles_events(ctx, request) };

	/* Any other handler is the PMU's only if the driver takes care to pin an interrupt. */
	if (report.as_note && !nodes_find(scope, NODE_CALL, PINS))
		return;
	if (!pinned_at_first(ctx, scope, &teardowns)) {
		/* To lose the last pin is a further fault. */
		if (!nodes_find(scope, NODE_CALL, PINS))
			report.key = "never pinned";
		pmu_emit(ctx, report,
			 "the overflow interrupt is not pinned to the CPU that owns the events");
		if (!nodes_find(scope, NODE_CALL, PINS))
			return;
	}
	report.key = "balanced";
	if (flags_of(request) &&
	    !program_mentions(&ctx->program, flags_of(request), "IRQF_NOBALANCING IRQF_PERCPU"))
		pmu_emit(
			ctx, report,
			"without IRQF_NOBALANCING, the overflow interrupt can be moved off the owning CPU");
	report.key = "left";
	vec_each(teardown, &teardowns) {
		report.at = program_reaches(&ctx->program, *teardown, MIGRATE);
		if (report.at && !program_reaches(&ctx->program, *teardown, PINS))
			pmu_emit(
				ctx, report,
				"the events move to another CPU, but the overflow interrupt does not");
	}
}

static void check_interrupts(struct pmu_ctx *ctx, const struct driver *driver)
{
	if (!driver->behaviour->system)
		return;
	vec_each(hotplug, &driver->behaviour->hotplugs) {
		vec_each(function, &hotplug->scope) {
			node_walk(node, *function)
				if (node_calls(node, REQUESTS))
					check_request(ctx, hotplug, node);
		}
	}
}

PMU_RULES(rules, .for_pmu = check_interrupts)
