// SPDX-License-Identifier: GPL-2.0-only
/* The timers that poll counters which have no overflow interrupt. */
#include "base/str.h"
#include "stages/pmu/rules/device.h"
#include "stages/pmu/rules/rules.h"

#define SETS_UP "hrtimer_init hrtimer_setup timer_setup"
#define CANCELS "hrtimer_cancel del_timer_sync timer_delete_sync timer_shutdown_sync"

/* Whether the PMUs of @file stop their timer, by one of @cancels, when their last event goes. */
static bool events_call(struct audit *audit, const struct syntax *file, const char *cancels)
{
	vec_each(driver, &audit->drivers)
		if (driver->site->file == file && nodes_find(&driver->code, NODE_CALL, cancels))
			return true;
	return false;
}

/* Removing a hotplug instance runs the offline callback, which may cancel the timer. */
static bool cancels(struct audit *audit, const struct node *function, const struct nodes *members)
{
	struct nodes code = program_reach(&audit->program, function);

	if (nodes_find(&code, NODE_CALL, "cpuhp_state_remove_instance cpuhp_remove_state")) {
		struct nodes teardowns = hotplug_teardowns(audit, members);

		vec_each(teardown, &teardowns)
			nodes_add(audit->arena, &code, *teardown);
		program_close(&audit->program, &code);
	}
	return nodes_find(&code, NODE_CALL, CANCELS);
}

static void check_leak(struct audit *audit, const struct syntax *file, const struct nodes *members)
{
	struct entry_points entries = entry_points_of(audit, file);
	bool events_cancel = events_call(audit, file, CANCELS " hrtimer_try_to_cancel");

	/* To revoke the open events, perf_pmu_unregister() calls del for each. */
	if (!nodes_find(members, NODE_CALL, SETS_UP) ||
	    (audit->offer.revokes && events_call(audit, file, CANCELS)))
		return;
	vec_each(function, members) {
		const struct node *unregister;

		/* What a remove path starts from is called by no one here, and registers nothing. */
		if ((*function)->kind != NODE_FUNCTION ||
		    program_calls(&audit->program, (*function)->text)->n ||
		    program_reaches(&audit->program, *function, "perf_pmu_register"))
			continue;
		unregister = program_reaches(&audit->program, *function, "perf_pmu_unregister");
		if (!unregister || cancels(audit, *function, members))
			continue;
		/* A module is unloaded only when its last event has gone. */
		if (*function == entries.exit && events_cancel)
			continue;
		audit_report(audit,
			     (struct pmu_report){ "timer-leak", unregister, (*function)->text,
						  .key = events_cancel ? "at removal" : "ever",
						  .as_note = events_cancel },
			     "the PMU is unregistered, but its poll timer is not cancelled");
	}
}

void check_timers(struct audit *audit, const struct syntax *file)
{
	struct nodes members = { 0 };

	file_members(audit->arena, file, &members);
	check_leak(audit, file, &members);
}
