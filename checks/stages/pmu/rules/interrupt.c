// SPDX-License-Identifier: GPL-2.0-only
/* A system PMU's overflow interrupt must fire on the CPU that owns its events. */
#include <string.h>

#include "base/str.h"
#include "stages/pmu/rules/rules.h"

#define REQUESTS "request_irq devm_request_irq request_threaded_irq devm_request_threaded_irq"
#define PINS "irq_set_affinity irq_set_affinity_hint irq_set_affinity_and_hint irq_force_affinity"

/* The arguments are: [device,] number, handler, [thread,] flags. */
static const struct node *flags_of(const struct node *request)
{
	return node_argument(request, 2 + str_starts(request->text, "devm_") +
					      !!strstr(request->text, "threaded"));
}

static bool handles_events(struct audit *audit, const struct node *request)
{
	struct nodes code = { 0 };

	for (size_t i = 1; node_argument(request, i) != flags_of(request); i++)
		program_pointees(&audit->program, node_argument(request, i), &code);
	program_close(&audit->program, &code);
	vec_each(function, &code) {
		node_walk(node, *function)
			if ((node->kind == NODE_VARIABLE && str_eq(node->tag, "perf_event")) ||
			    node_calls(node, "local64_* perf_aux_*"))
				return true;
	}
	return false;
}

/* Whether anything pins the interrupt before the first CPU goes offline. */
static bool pinned_at_first(struct audit *audit, const struct nodes *scope,
			    const struct nodes *teardowns)
{
	struct nodes offline = nodes_copy(audit->arena, teardowns);

	program_close(&audit->program, &offline);
	vec_each(function, scope)
		if (!nodes_has(&offline, *function) &&
		    program_reaches(&audit->program, *function, PINS))
			return true;
	return false;
}

static void check_request(struct audit *audit, const struct nodes *scope,
			  const struct node *request)
{
	struct nodes teardowns = hotplug_teardowns(audit, scope);
	struct pmu_report fault = { "irq-affinity", request, .key = "unpinned",
				    .as_note = !handles_events(audit, request) };

	/* Any other handler is the PMU's only if the driver takes care to pin an interrupt. */
	if (fault.as_note && !nodes_find(scope, NODE_CALL, PINS))
		return;
	if (!pinned_at_first(audit, scope, &teardowns)) {
		/* To lose the last pin is a further fault. */
		if (!nodes_find(scope, NODE_CALL, PINS))
			fault.key = "never pinned";
		audit_report(
			audit, fault,
			"the overflow interrupt is not pinned to the CPU that owns the events");
		if (!nodes_find(scope, NODE_CALL, PINS))
			return;
	}
	fault.key = "balanced";
	if (flags_of(request) &&
	    !program_mentions(&audit->program, flags_of(request), "IRQF_NOBALANCING IRQF_PERCPU"))
		audit_report(
			audit, fault,
			"without IRQF_NOBALANCING, the overflow interrupt can be moved off the owning CPU");
	fault.key = "left";
	vec_each(teardown, &teardowns) {
		fault.at = program_reaches(&audit->program, *teardown, MIGRATE);
		if (fault.at && !program_reaches(&audit->program, *teardown, PINS))
			audit_report(
				audit, fault,
				"the events move to another CPU, but the overflow interrupt does not");
	}
}

void check_interrupts(struct audit *audit, const struct driver *driver)
{
	if (!driver->behaviour->system)
		return;
	vec_each(registration, &driver->registrations) {
		struct nodes scope = hotplug_scope(audit, driver, *registration);

		vec_each(function, &scope) {
			node_walk(node, *function)
				if (node_calls(node, REQUESTS))
					check_request(audit, &scope, node);
		}
	}
}
