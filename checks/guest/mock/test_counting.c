// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether the count follows the counter. RAM does not show a clear or a preload through a control
 * register, so what such a write could explain is only a doubt.
 */
#include "guest/mock/bench.h"

#define MAX_SAMPLE_RATE "/proc/sys/kernel/perf_event_max_sample_rate"
#define LONG_PERIOD (100000 * MS)
#define SHORT_PERIOD (MS / 2)

/* A read that may clear the counter makes every later count meaningless. */
static bool adds_once(const struct bench_counter *counter)
{
	uint64_t last = count_of(counter->fd);

	did("add 100 to the counter at %#x, and read the event twice",
	    counter->address % MOCK_STRIDE);
	counter_add(counter, 100);
	if (counter_moved(counter, &last) == (int64_t)(100 * counter->scale) &&
	    !counter_moved(counter, &last))
		return true;
	if (counter->acknowledged)
		doubt_at(
			COUNT_TWICE, pmu.code.read,
			"each read adds the same events again, unless the write that follows it clears the counter");
	else
		fault_at(COUNT_TWICE, "", pmu.code.read, "each read adds the same events again");
	return false;
}

static bool find(int fd, struct bench_counter *counter)
{
	*counter = counter_find(fd);
	if (counter->reads_nothing)
		unchecked("a read of the event touches no register, so its counter was not found");
	else if (!counter->address && counter->backwards)
		fault_at(COUNT_BACK, "", pmu.code.read,
			 "the count goes back when its counter goes up");
	else if (!counter->address && counter->divided)
		not_applicable("the count of an event is a fraction of its counter");
	else if (!counter->address)
		fault_at(COUNT_STILL, "", pmu.code.read,
			 "the count does not follow any register that a read of the event touches");
	if (!counter->address && counter->backwards)
		not_applicable("the other checks need a counter that counts up");
	return counter->address && adds_once(counter);
}

static uint64_t find_mask(const struct bench_counter *counter)
{
	unsigned int bits = counter->size * 8;

	for (; bits > 8; bits--) {
		uint64_t last;

		counter_set(counter, 0);
		last = count_of(counter->fd);
		counter_set(counter, 1ULL << (bits - 1));
		if (counter_moved(counter, &last))
			break;
	}
	return ~0ULL >> (64 - bits);
}

static void wrap(const struct bench_counter *counter)
{
	uint64_t status = 0, last, mask = find_mask(counter), handler = irq_handler();
	bool raises = handler && overflow_find(counter, &status);
	int64_t moved;

	did("take the counter from %#" PRIx64 " round to 5%s", mask - 4,
	    raises ? ", and raise its overflow interrupt" : "");
	counter_set(counter, mask - 4);
	last = count_of(counter->fd);
	counter_set(counter, 5);
	if (raises)
		overflow_reaches(counter, status);
	take_trace();
	moved = counter_moved(counter, &last);
	if (moved == (int64_t)(10 * counter->scale))
		return;
	if (handler && !raises)
		doubt_at(COUNT_WRAP, pmu.code.read,
			 "10 events across a wrap count as %" PRId64
			 ", unless the interrupt handler makes up for it",
			 moved);
	else
		fault_at(COUNT_WRAP, "", pmu.code.read,
			 "10 events across a wrap of the %d-bit counter count as %" PRId64,
			 __builtin_popcountll(mask), moved);
}

static bool may_clear(const struct mock_trace *start, const struct bench_counter *counter)
{
	return trace_writes(start) && !trace_has(start, counter->address, true) &&
	       !trace_has(start, counter->address, false);
}

enum start_outcome { START_WRONG, START_RIGHT, START_KEEPS_BASE };

/* What the last enable has written. */
static struct mock_trace enabling;

static enum start_outcome disable_and_enable(const struct bench_counter *counter)
{
	uint64_t last = count_of(counter->fd), base;
	bool runs_on, unseen;
	int64_t moved;

	did("add 100 to the counter, and disable the event");
	counter_add(counter, 100);
	take_trace();
	disable(counter->fd);
	runs_on = !trace_writes(take_trace());
	moved = counter_moved(counter, &last);
	if (moved != (int64_t)(100 * counter->scale)) {
		fault_at(COUNT_STOP, "", pmu.code.del,
			 "100 events before the event is disabled count as %" PRId64, moved);
		return START_WRONG;
	}
	base = look_at(counter->fd).prev_count;
	did("%senable it",
	    runs_on ? "add 1000 to the counter, which nothing has stopped, and " : "");
	counter_add(counter, runs_on ? 1000 : 0);
	enable(counter->fd);
	enabling = *take_trace();
	unseen = may_clear(&enabling, counter);
	moved = counter_moved(counter, &last);
	if (!moved)
		return unseen && base ? START_KEEPS_BASE : START_RIGHT;
	if (unseen)
		doubt_at(
			COUNT_START, pmu.code.start,
			"enabling the event moves its count, unless one of the writes of start sets the counter");
	else
		fault_at(COUNT_START, "", pmu.code.start,
			 "disabling the event and enabling it again moves its count by %" PRId64,
			 moved);
	return START_WRONG;
}

/* A start that keeps the base across a pause cannot also be one that clears the counter. */
static void reopen(const struct named_event *event, struct bench_counter *counter, bool keeps_base)
{
	const struct mock_trace *opening;
	uint64_t count;
	bool unseen;

	did("close the event with 1000 in its counter, and open another");
	close(counter->fd);
	counter_set(counter, 1000);
	take_trace();
	counter->fd = try_start(event);
	opening = take_trace();
	unseen = may_clear(opening, counter) && (!keeps_base || writes_more(opening, &enabling));
	count = counter->fd >= 0 && look_at(counter->fd).active ? count_of(counter->fd) : 0;
	if (count && unseen)
		doubt_at(
			COUNT_START, pmu.code.start,
			"a new event does not start at 0, unless one of the writes of start sets the counter");
	else if (count)
		fault_at(COUNT_START, "", pmu.code.start,
			 "a new event starts with a count of %" PRId64, (int64_t)count);
}

static void count_kind(const struct named_event *event)
{
	struct bench_counter counter = { .fd = -1 };
	enum start_outcome outcome;

	if (!trial(pmu.code.read, "open %s (%s)", event->name, event_text(event)))
		return;
	if (find((int)must(try_start(event), event->name), &counter)) {
		outcome = disable_and_enable(&counter);
		if (outcome != START_WRONG)
			reopen(event, &counter, outcome == START_KEEPS_BASE);
		if (outcome != START_WRONG && !counter.composite && !counter.rewritten)
			wrap(&counter);
	}
	close(counter.fd);
}

static void set_period(int fd, uint64_t period)
{
	must(ioctl(fd, PERF_EVENT_IOC_PERIOD, &period), "setting the period");
}

/* A busy CPU keeps its tick, which ends each throttle. */
static bool spin_until(int fd, bool throttled)
{
	for (uint64_t end = now() + 40 * MS; now() < end;)
		if (look_at(fd).throttled == throttled)
			return true;
	return false;
}

/* Since Linux 6.16 the core stops a whole group, without PERF_EF_UPDATE, when one is throttled. */
static void throttle(void)
{
	struct bench_counter counter;
	int leader, fd;
	uint64_t last;
	int64_t moved;

	if (!trial(pmu.code.stop, "open %s under a sampling cpu-clock", event_text(&pmu.usual)))
		return;
	override(MAX_SAMPLE_RATE, "1");
	leader = open_cpu(pinned(sampled(cpu_clock(), LONG_PERIOD)), pmu_owner(), NO_GROUP);
	fd = try_member(&pmu.usual, leader);
	if (fd >= 0 && look_at(fd).active) {
		counter = counter_find(fd);
		last = count_of(fd);
		did("add 100 to the counter; let the leader be throttled, and start again");
		counter_add(&counter, counter.address ? 100 : 0);
		set_period(leader, SHORT_PERIOD);
		require(spin_until(leader, true), "the leader is not throttled");
		set_period(leader, LONG_PERIOD);
		spin_until(fd, false);
		moved = counter_moved(&counter, &last);
		if (counter.address && !counter.acknowledged &&
		    moved < (int64_t)(100 * counter.scale))
			fault_at(COUNT_THROTTLE, "", pmu.code.stop,
				 "100 events before a throttle count as %" PRId64, moved);
		did("disable the group while it is throttled");
		set_period(leader, SHORT_PERIOD);
		spin_until(leader, true);
		disable(leader);
	}
	close(fd);
	close(leader);
}

static void count_pmu(void)
{
	each_kind_of_event(count_kind);
	throttle();
}

void scenario_counting(void)
{
	each_pmu(count_pmu);
}
