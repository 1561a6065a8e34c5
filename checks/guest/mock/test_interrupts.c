// SPDX-License-Identifier: GPL-2.0-only
/* The overflow handler: with every counter in use, with a counter freed, and during probe. */
#include "guest/mock/bench.h"

/* With all counters in use, no status that the hardware could give lacks its event. */
static void overflow_each(const int *fds, size_t count, uint64_t statuses[MAX_COUNTERS])
{
	static struct bench_counter counters[MAX_COUNTERS];
	size_t served = 0, missed = 0;
	uint64_t status = 0;

	for (size_t i = 0; i < count; i++)
		counters[i] = counter_find(fds[i]);
	for (size_t i = 0; i < count && counters[i].address && !counters[i].composite &&
			   served + 1 >= i && !missed;
	     i++) {
		did("raise the overflow of the counter of event number %zu", i + 1);
		if (!overflow_find(&counters[i], &status)) {
			missed = served || i ? i + 1 : 0;
			continue;
		}
		overflow_reaches(&counters[i], status);
		statuses[i] = status;
		if (served++ != i)
			missed = 1;
	}
	if (!served)
		not_applicable("no status was found that makes the handler read a counter");
	else if (missed)
		fault_at(
			OVERFLOW_MISSED, "", irq_handler(),
			"the handler serves other counters, but no status makes it read that of event %zu of %zu",
			missed, count);
}

static void interrupt_pmu(void)
{
	uint64_t statuses[MAX_COUNTERS] = { 0 };
	int fds[MAX_COUNTERS];
	size_t count;

	if (!trial(irq_handler(), "take every counter with %s", event_text(&pmu.usual)))
		return;
	count = fill_counters(&pmu.usual, fds);
	if (irq_handler())
		overflow_each(fds, count, statuses);
	else
		not_applicable("it requests no interrupt");
	/* A counter can overflow while del has interrupts off. The driver may WARN() of that. */
	tolerate_warnings(true);
	while (count--) {
		close(fds[count]);
		if (!irq_handler())
			continue;
		did("close event number %zu, and raise its overflow: status %#" PRIx64, count + 1,
		    statuses[count]);
		mock_do(MOCK_FIRE, statuses[count]);
	}
	tolerate_warnings(false);
}

void scenario_interrupts(void)
{
	each_pmu(interrupt_pmu);
}

void scenario_pending(void)
{
	need_loaded();
	if (state.probes_once || job.own_device) {
		need_probed();
		not_applicable("it probes while its module loads");
		return;
	}
	if (trial(state.probe, "probe with the interrupt pending when it is requested")) {
		need_unprobed();
		tolerate_warnings(true);
		mock_do(MOCK_SET_MODE, MOCK_PENDING);
		device_probe();
		mock_do(MOCK_SET_MODE, 0);
		tolerate_warnings(false);
	}
	need_probed();
}
