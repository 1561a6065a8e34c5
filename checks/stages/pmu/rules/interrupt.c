// SPDX-License-Identifier: GPL-2.0-only
/* A system PMU's overflow interrupt must fire on the CPU that owns its events. */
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
	{
		.id = "irq-flags",
		.severity = SEVERITY_WARNING,
		.summary = "An overflow interrupt's flags do not fit its handler",
		.harm = "Without IRQF_NO_THREAD the handler becomes a thread on PREEMPT_RT, and the "
			"callbacks interrupt it. IRQF_ONESHOT without a thread warns. A shared handler "
			"that claims every interrupt hides a line that is stuck.",
		.bad = "IRQF_NOBALANCING | IRQF_ONESHOT",
		.good = "IRQF_NOBALANCING | IRQF_NO_THREAD",
		.cure = "Request it with IRQF_NO_THREAD. Return IRQ_NONE if no counter has overflowed.",
	},
};

#define PINS "irq_set_affinity irq_set_affinity_hint irq_set_affinity_and_hint irq_force_affinity"

static bool handles_events(struct pmu_ctx *ctx, const struct node *request)
{
	struct nodes code = irq_handlers(ctx, request);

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
static bool pinned_at_first(struct pmu_ctx *ctx, const struct hotplug *hotplug)
{
	const struct nodes *scope = &hotplug->scope;
	struct nodes offline = nodes_copy(ctx->arena, &hotplug->teardowns);
	bool silent = nodes_find(scope, NODE_CALL, "cpuhp_state_add_instance_nocalls") &&
		      !nodes_find(scope, NODE_CALL, "cpuhp_state_add_instance");

	/* An instance that is added without calls does not run the online callback either. */
	vec_each(startup, &hotplug->startups)
		nodes_add(ctx->arena, &offline, silent ? *startup : NULL);
	program_close(&ctx->program, &offline);
	vec_each(function, scope)
		if (!nodes_has(&offline, *function) &&
		    program_reaches(&ctx->program, *function, PINS))
			return true;
	return false;
}

static void check_flags(struct pmu_ctx *ctx, const struct node *request)
{
	const struct node *flags = irq_flags(request);
	struct nodes code = irq_handlers(ctx, request);
	bool threaded = strstr(request->text, "threaded") &&
			!node_is_null(node_kid(request, flags->position - 1));

	program_close(&ctx->program, &code);
	if (!threaded && program_mentions(&ctx->program, flags, "IRQF_ONESHOT"))
		pmu_emit(ctx, (struct pmu_report){ "irq-flags", request, .key = "oneshot" },
			 "IRQF_ONESHOT is for a handler with a thread");
	else if (!threaded && !program_mentions(&ctx->program, flags, "IRQF_NO_THREAD IRQF_PERCPU"))
		pmu_emit(ctx, (struct pmu_report){ "irq-flags", request, .key = "threaded" },
			 "without IRQF_NO_THREAD, the overflow handler can be made a thread");
	if (program_mentions(&ctx->program, flags, "IRQF_SHARED") &&
	    !nodes_find(&code, NODE_NAME, "IRQ_NONE IRQ_RETVAL"))
		pmu_emit(ctx, (struct pmu_report){ "irq-flags", request, .key = "shared" },
			 "the interrupt is shared, and its handler never returns IRQ_NONE");
}

static void check_request(struct pmu_ctx *ctx, const struct hotplug *hotplug,
			  const struct node *request)
{
	const struct nodes *scope = &hotplug->scope, teardowns = hotplug->teardowns;
	struct pmu_report report = { "irq-affinity", request, .key = "unpinned",
				     .as_note = !handles_events(ctx, request) };

	if (!report.as_note && irq_flags(request))
		check_flags(ctx, request);
	/* Any other handler is the PMU's only if the driver takes care to pin an interrupt. */
	if (report.as_note && !nodes_find(scope, NODE_CALL, PINS))
		return;
	if (!pinned_at_first(ctx, hotplug)) {
		/* To lose the last pin is a further fault. */
		if (!nodes_find(scope, NODE_CALL, PINS))
			report.key = "never pinned";
		pmu_emit(ctx, report,
			 "the overflow interrupt is not pinned to the CPU that owns the events");
		if (!nodes_find(scope, NODE_CALL, PINS))
			return;
	}
	report.key = "balanced";
	if (irq_flags(request) &&
	    !program_mentions(&ctx->program, irq_flags(request), "IRQF_NOBALANCING IRQF_PERCPU"))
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
				if (node_calls(node, REQUESTS_IRQ))
					check_request(ctx, hotplug, node);
		}
	}
}

PMU_RULES(rules, .for_pmu = check_interrupts)
