// SPDX-License-Identifier: GPL-2.0-only
/*
 * The uncore driver on the series' software model, which makes it count: the fixed
 * counter once a nanosecond, a general one its event code each microsecond.
 */
#include <stdlib.h>
#include <string.h>

#include "program.h"
#include "uncore.h"

#define MODEL "/sys/module/intel_uncore/parameters/model"
#define WRAPS 11
#define MIGRATIONS 4
#define DELAYS 4

/* Returns the number of nanoseconds in which the fixed counter wraps. */
static uint64_t use_model(const char *poll_us)
{
	require(*read_text(MODEL) == 'Y', "the model is off");
	override(MODEL "_poll_us", poll_us);
	return 1ULL << read_number(MODEL "_bits");
}

static uint64_t distance(uint64_t left, uint64_t right)
{
	return left > right ? left - right : right - left;
}

/* One read after @time: another would fold in the counter, and hide a dead timer. */
static void require_rates(int leader, uint64_t time)
{
	struct reading before[UNCORE_GENERAL + 1], after[UNCORE_GENERAL + 1];

	read_group(leader, before, COUNT_OF(before));
	nap(time);
	read_group(leader, after, COUNT_OF(after));
	for (size_t i = 0; i < COUNT_OF(after); i++) {
		struct reading gain = reading_since(after[i], before[i]);
		uint64_t rate = i < UNCORE_GENERAL ? uncore_member(i) : 1000;
		uint64_t due = gain.running * rate / 1000;

		require(due && distance(gain.count, due) < due / 50,
			"the event %#" PRIx64 " should count %" PRIu64 ", but gained " READING,
			uncore_member(i), due, READING_OF(gain));
	}
}

void uncore_counts(void)
{
	use_model("50000");
	require_rates(uncore_open_full_group(FIRST_CORE), 200 * MS);
}

void uncore_multiplex(void)
{
	int general[UNCORE_GENERAL + 1], fixed[2];

	use_model("50000");
	for (size_t i = 0; i < COUNT_OF(general); i++)
		general[i] = open_cpu(uncore(0x20), 0, NO_GROUP);
	require_turns(general, COUNT_OF(general), UNCORE_GENERAL);
	for (size_t i = 0; i < COUNT_OF(general); i++)
		close(general[i]);
	/* Opened on two CPUs, they share the counter fairly only if both go to one. */
	fixed[0] = open_cpu(uncore(UNCORE_FIXED), FIRST_CORE, NO_GROUP);
	fixed[1] = open_cpu(uncore(UNCORE_FIXED), SECOND_CORE, NO_GROUP);
	require_turns(fixed, COUNT_OF(fixed), 1);
}

static void count_over_wraps(const char *poll_us, uint64_t lost)
{
	uint64_t wrap = use_model(poll_us), polls = read_number(MODEL "_polls");
	int fd = open_cpu(uncore(UNCORE_FIXED), FIRST_CORE, NO_GROUP);
	struct reading total;

	nap(WRAPS * wrap + wrap / 2);
	total = read_event(fd);
	polls = read_number(MODEL "_polls") - polls;
	note(READING ", %" PRIu64 " polls", READING_OF(total), polls);
	require(total.running / wrap == WRAPS &&
			distance(total.count + lost * wrap, total.running) < wrap / 50,
		"%" PRIu64 " of %d wraps at %" PRIu64 " should be lost, but it has " READING, lost,
		WRAPS, wrap, READING_OF(total));
}

void uncore_wrap(void)
{
	count_over_wraps("50000", 0);
}

void uncore_wrap_control(void)
{
	count_over_wraps("10000000", WRAPS);
}

void uncore_migrate(void)
{
	uint64_t wrap = use_model("50000");
	int leader = uncore_open_full_group(SECOND_CORE);
	struct reading before[UNCORE_GENERAL + 1], after[UNCORE_GENERAL + 1];

	nap(50 * MS);
	read_group(leader, before, COUNT_OF(before));
	uncore_unplug_owner();
	read_group(leader, after, COUNT_OF(after));
	for (size_t i = 0; i < COUNT_OF(after); i++)
		reading_since(after[i], before[i]);
	require_rates(leader, WRAPS * wrap);
}

void uncore_migrate_disabled(void)
{
	int never, stopped, running;

	use_model("50000");
	never = open_cpu(disabled(uncore(0x10)), FIRST_CORE, NO_GROUP);
	stopped = open_cpu(uncore(0x20), FIRST_CORE, NO_GROUP);
	running = open_cpu(uncore(0x30), FIRST_CORE, NO_GROUP);
	disable(stopped);
	uncore_unplug_owner();
	require_frozen(never, 0, "an event that was never enabled");
	require_frozen(stopped, 0, "a disabled event");
	require_counting(running, 0, "an enabled event");
	enable(stopped);
	require_counting(stopped, 0, "an event enabled after the move");
}

/* The clock is never read, so the time of the context that takes over grows stale. */
void uncore_migrate_time(void)
{
	const uint64_t wait = 1000 * MS;
	struct reading reading;
	int leader, sibling;

	use_model("50000");
	open_cpu(cpu_clock(), FIRST_CORE + SECOND_CORE - uncore_serving_cpu(), NO_GROUP);
	leader = open_cpu(uncore(0x10), FIRST_CORE, NO_GROUP);
	sibling = open_cpu(uncore(0x20), FIRST_CORE, leader);
	nap(wait);
	uncore_unplug_owner();
	reading = read_event(sibling);
	require(reading.enabled - reading.running < wait / 10,
		"a sibling that never waited for a counter has " READING, READING_OF(reading));
	require_counting(sibling, 0, "the sibling");
}

/* Each sample of the probe reads the counter again, from under the model's lock. */
void uncore_reentry(void)
{
	struct perf_event_attr probe = disabled(grouped(sampled(pmu_event("kprobe", 0), 1)));
	int cpu = uncore_serving_cpu(), leader, sibling;
	struct ring ring;

	use_model("50000");
	probe.kprobe_func = (uintptr_t) "model_advance";
	probe.sample_type = PERF_SAMPLE_READ;
	leader = open_cpu(probe, cpu, NO_GROUP);
	sibling = open_cpu(uncore(UNCORE_FIXED), cpu, leader);
	ring = ring_map(leader);
	enable(leader);
	require_counting(sibling, 0, "an event that is read from within the model");
	require(drain_samples(ring), "the probe has not fired");
}

/* With a short period and a delay, the timer fires before the box has its new owner. */
void uncore_migrate_poll(void)
{
	use_model("200");
	for (int i = 0; i < DELAYS; i++)
		delay_return_of("perf_pmu_migrate_context");
	open_cpu(uncore(UNCORE_FIXED), FIRST_CORE, NO_GROUP);
	for (int round = 1; round <= MIGRATIONS; round++) {
		int old = uncore_unplug_owner();
		uint64_t polls = read_number(MODEL "_polls");

		await(read_number(MODEL "_polls") > polls + 1, "polling ended with migration %d",
		      round);
		cpu_up(old);
	}
}

static uint64_t probe_hits(void)
{
	const char *profile = read_text(TRACING "/kprobe_profile"), *name = strstr(profile, "box ");

	require(name, "the kprobe is gone");
	return strtoull(name + strlen("box "), NULL, 10);
}

/* Real boxes are unmapped with their package, before the core takes its last CPU offline. */
void uncore_shutdown(void)
{
	uint64_t hits;

	use_model("50000");
	write_text(TRACING "/kprobe_events", "p:box uncore_pmu_disable");
	override(TRACING "/events/kprobes/box/enable", "1");
	cpu_down(SECOND_CORE);
	open_cpu(kept(cpu_clock()), FIRST_CORE, NO_GROUP);
	close(open_cpu(uncore(UNCORE_FIXED), FIRST_CORE, NO_GROUP));
	hits = probe_hits();
	require(hits, "the kprobe does not see an event being scheduled");
	cpu_down(FIRST_CORE);
	cpu_up(FIRST_CORE);
	require(probe_hits() == hits, "hotplug has called into an uncore PMU that has no events");
}
