// SPDX-License-Identifier: GPL-2.0-only
/* pmu::filter_match, on the test PMU. Its "even" event cannot run on CPU 1. */
#include "event.h"

#define BLOCKERS 3

/* Opens a good event on CPU 1, behind some that cannot run there. */
static int open_behind(int *blockers)
{
	for (size_t i = 0; i < BLOCKERS; i++)
		blockers[i] = open_cpu(pmu_event("test_pmu", ON_EVEN_CPUS), 1, NO_GROUP);
	return open_cpu(pmu_event("test_pmu", ON_ANY_CPU), 1, NO_GROUP);
}

static void note_share(struct reading good)
{
	note("the good event ran for %" PRIu64 "%% of the time", good.running * 100 / good.enabled);
}

void filter_flexible(void)
{
	int blockers[BLOCKERS], fd = open_behind(blockers);
	struct reading before = read_event(fd), good;

	await((good = reading_since(read_event(fd), before), good.enabled > 100 * MS),
	      "time stands still");
	note_share(good);
	require(good.count && good.running == good.enabled, "the good event starves: " READING,
		READING_OF(good));
	for (size_t i = 0; i < BLOCKERS; i++) {
		struct reading vetoed = read_event(blockers[i]);

		require(vetoed.enabled && !vetoed.running && !vetoed.count,
			"a vetoed event should be enabled and never run, but has " READING,
			READING_OF(vetoed));
	}
}

void filter_control(void)
{
	int blockers[BLOCKERS], fd;
	struct reading good;

	override("/sys/module/test_pmu/parameters/filter", "0");
	fd = open_behind(blockers);
	await((good = read_event(fd),
	       good.enabled > 100 * MS && good.running && good.running < good.enabled / 2),
	      "the good event should get about a quarter of the time, but has " READING,
	      READING_OF(good));
	note_share(good);
}

/* The caller runs on CPU 1. */
static void require_waiting(int fd, const char *what)
{
	struct reading before = read_event(fd), gain;

	work();
	gain = reading_since(read_event(fd), before);
	require(gain.enabled && !gain.running && !gain.count,
		"%s should wait on CPU 1, but gained " READING, what, READING_OF(gain));
}

void filter_group(void)
{
	struct perf_event_attr even = pmu_event("test_pmu", ON_EVEN_CPUS);
	int leader = open_self(disabled(cpu_clock()), NO_GROUP), sibling = open_self(even, leader);
	int pin = open_self(pinned(even), NO_GROUP);

	enable(leader);
	for (int round = 0; round < 2; round++) {
		run_on(1);
		require_waiting(leader, "a software leader with a vetoed sibling");
		require_waiting(sibling, "a vetoed sibling");
		require_waiting(pin, "a vetoed pinned event");
		run_on(0);
		require_counting(leader, 0, "the leader, where its sibling is allowed,");
		require_counting(sibling, 0, "the sibling, where it is allowed,");
		require_counting(pin, 0, "the pinned event, where it is allowed,");
	}
}

/* Nothing else may reschedule the PMU in between, so each case has the CPU to itself. */
void filter_release(void)
{
	struct perf_event_attr any = pmu_event("test_pmu", ON_ANY_CPU);
	struct perf_event_attr even = pmu_event("test_pmu", ON_EVEN_CPUS);

	for (int way = 0; way < 3; way++) {
		bool leads = way == 2;
		int leader = open_cpu(leads ? even : any, 1, NO_GROUP);
		int sibling = open_cpu(leads ? any : even, 1, leader);
		int vetoed = leads ? leader : sibling, good = leads ? sibling : leader;

		step("%s the vetoed %s", way ? "closing" : "disabling",
		     leads ? "leader" : "sibling");
		run_on(1);
		require_waiting(good, "the rest of the group");
		if (way)
			close(vetoed);
		else
			disable(vetoed);
		require_counting(good, 1, "the rest of the group");
		close(good);
		if (!way)
			close(vetoed);
	}
}
