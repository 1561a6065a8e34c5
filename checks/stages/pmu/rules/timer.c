// SPDX-License-Identifier: GPL-2.0-only
/* The timers that poll counters which have no overflow interrupt. */
#include "base/str.h"
#include "stages/pmu/model/device.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "timer-leak",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "A poll timer can outlive its device",
		.harm = "A timer that is pending when the device goes fires on freed memory. "
			"Where del or stop cancels it, that needs an event still open at "
			"removal: the finding is then only a note, and there is none where "
			"unregistering revokes the open events.",
		.bad = "perf_pmu_unregister(&demo->pmu);",
		.good = "perf_pmu_unregister(&demo->pmu);\n"
			"hrtimer_cancel(&demo->timer);",
		.cure = "Cancel the timer, and wait for it, on the remove path.",
	},
};

#define SETS_UP "hrtimer_init hrtimer_setup timer_setup"
#define CANCELS "hrtimer_cancel del_timer_sync timer_delete_sync timer_shutdown_sync"

/* Whether the PMUs of @file stop their timer, by one of @cancels, when their last event goes. */
static bool events_call(struct pmu_ctx *ctx, const struct syntax *file, const char *cancels)
{
	vec_each(driver, &ctx->drivers)
		if (driver->site->file == file && nodes_find(&driver->code, NODE_CALL, cancels))
			return true;
	return false;
}

/* Removing a hotplug instance runs the offline callback, which may cancel the timer. */
static bool cancels(struct pmu_ctx *ctx, const struct node *function, const struct nodes *members)
{
	struct nodes code = program_reach(&ctx->program, function);

	if (nodes_find(&code, NODE_CALL, "cpuhp_state_remove_instance cpuhp_remove_state")) {
		struct nodes teardowns = hotplug_teardowns(ctx, members);

		vec_each(teardown, &teardowns)
			nodes_add(ctx->arena, &code, *teardown);
		program_close(&ctx->program, &code);
	}
	return nodes_find(&code, NODE_CALL, CANCELS);
}

static void check_leak(struct pmu_ctx *ctx, const struct syntax *file, const struct nodes *members)
{
	struct entry_points entries = entry_points_of(ctx, file);
	bool events_cancel = events_call(ctx, file, CANCELS " hrtimer_try_to_cancel");

	/* To revoke the open events, perf_pmu_unregister() calls del for each. */
	if (!nodes_find(members, NODE_CALL, SETS_UP) ||
	    (ctx->features.revokes && events_call(ctx, file, CANCELS)))
		return;
	vec_each(function, members) {
		const struct node *unregister;

		/* What a remove path starts from is called by no one here, and registers nothing. */
		if ((*function)->kind != NODE_FUNCTION ||
		    program_calls(&ctx->program, (*function)->text)->n ||
		    program_reaches(&ctx->program, *function, "perf_pmu_register"))
			continue;
		unregister = program_reaches(&ctx->program, *function, "perf_pmu_unregister");
		if (!unregister || cancels(ctx, *function, members))
			continue;
		/* A module is unloaded only when its last event has gone. */
		if (*function == entries.exit && events_cancel)
			continue;
		pmu_emit(ctx,
			 (struct pmu_report){ "timer-leak", unregister, (*function)->text,
					      .key = events_cancel ? "at removal" : "ever",
					      .as_note = events_cancel },
			 "the PMU is unregistered, but its poll timer is not cancelled");
	}
}

static void check_timers(struct pmu_ctx *ctx, const struct syntax *file)
{
	struct nodes members = { 0 };

	file_members(ctx->arena, file, &members);
	check_leak(ctx, file, &members);
}

PMU_RULES(rules, .for_file = check_timers)
