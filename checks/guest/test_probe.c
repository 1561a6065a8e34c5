// SPDX-License-Identifier: GPL-2.0-only
/* "perfvet probe", inside the guest. */
#include <string.h>

#include "guest.h"
#include "pmu_probe.h"

struct tally {
	unsigned int pmus, broken;
};

static void report(void *context, const struct probe_answer *answer)
{
	struct tally *tally = context;

	require(answer->verdict != PROBE_DENIED && answer->verdict != PROBE_UNKNOWN,
		"no telling for %s: %s", answer->pmu, answer->text);
	if (strcmp(answer->trial, "plain") == 0 && strcmp(answer->pmu, PROBE_NO_PMU) != 0)
		tally->pmus++;
	if (answer->verdict == PROBE_BROKEN) {
		tally->broken++;
		note("errno %s %s %s", answer->pmu, answer->trial, answer->text);
	}
}

void probe_errnos(void)
{
	struct tally tally = { 0 };
	const struct pmu_probe probe = { PROBE_SYSFS, probe_try_event, report, &tally };

	require(probe_pmus(&probe) && tally.pmus, "sysfs lists no PMU");
	require(!tally.broken, "%u trials break the errno contract", tally.broken);
	note("%u PMUs were tried", tally.pmus);
}
