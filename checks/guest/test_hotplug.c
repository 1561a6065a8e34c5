// SPDX-License-Identifier: GPL-2.0-only
/* What events do across CPU hotplug. The CPU that comes and goes is 1. */
#include "event.h"

#define TEST_PMU_INTERVAL PMUS "/test_pmu/perf_event_mux_interval_ms"

static int open_kept(struct perf_event_attr attr, int group)
{
	return open_cpu(kept(attr), 1, group);
}

static void require_start_when_up(int cpu)
{
	int clock = open_cpu(kept(cpu_clock()), cpu, NO_GROUP);
	int faults = open_cpu(kept(page_faults()), cpu, NO_GROUP);
	struct reading reading;

	nap(10 * MS);
	reading = read_event(clock);
	require(!reading.count && !reading.enabled && !reading.running,
		"an event whose CPU has not come up has " READING, READING_OF(reading));
	cpu_up(cpu);
	require_counting(clock, cpu, "cpu-clock");
	require_counting(faults, cpu, "page-faults");
}

void hotplug_open(void)
{
	cpu_down(1);
	require_start_when_up(1);
}

void hotplug_late_cpu(void)
{
	require(!cpu_is_online(CPUS - 1), "maxcpus= has not held back the last CPU");
	require_start_when_up(CPUS - 1);
}

void hotplug_resume(void)
{
	static const char *const names[] = { "cpu-clock", "context-switches", "a tracepoint",
					     "test_pmu" };
	const int fds[] = {
		open_kept(cpu_clock(), NO_GROUP),
		open_kept(context_switches(), NO_GROUP),
		open_kept(tracepoint("sys_enter_getppid"), NO_GROUP),
		open_kept(pmu_event("test_pmu", ON_ANY_CPU), NO_GROUP),
	};
	struct reading last[COUNT_OF(fds)] = { 0 };

	for (int phase = 0; phase < 5; phase++) {
		bool online = phase % 2 == 0;
		uint64_t start = now();

		step("%s, after %d changes", online ? "online" : "offline", phase);
		(online ? cpu_up : cpu_down)(1);
		for (size_t i = 0; i < COUNT_OF(fds); i++) {
			struct reading gain = reading_since(read_event(fds[i]), last[i]);

			/* The 5% allow for two clocks. The pause below is far longer. */
			require(!online || !phase || gain.enabled <= (now() - start) * 21 / 20,
				"%s took the time offline for enabled", names[i]);
		}
		for (size_t i = 0; i < COUNT_OF(fds); i++) {
			(online ? require_counting : require_frozen)(fds[i], online, names[i]);
			last[i] = read_event(fds[i]);
		}
		if (!online)
			nap(100 * MS);
	}
}

void hotplug_ioctl(void)
{
	int on = open_kept(disabled(cpu_clock()), NO_GROUP), off = open_kept(cpu_clock(), NO_GROUP);
	int twice = open_kept(cpu_clock(), NO_GROUP), never;
	int slow = open_kept(sampled(page_faults(), 1ULL << 40), NO_GROUP);
	struct ring ring = ring_map(slow);
	uint64_t period = 1;

	require_counting(off, 1, "an event");
	cpu_down(1);
	never = open_kept(disabled(cpu_clock()), NO_GROUP);
	enable(on);
	disable(off);
	disable(twice);
	enable(twice);
	must(ioctl(off, PERF_EVENT_IOC_RESET, 0), "PERF_EVENT_IOC_RESET");
	must(ioctl(slow, PERF_EVENT_IOC_PERIOD, &period), "PERF_EVENT_IOC_PERIOD");
	require_frozen(on, 0, "an event enabled offline");
	cpu_up(1);
	require_counting(on, 1, "an event enabled offline");
	require_counting(twice, 1, "an event disabled and enabled offline");
	require_frozen(off, 1, "an event disabled offline");
	require(read_event(off).count == 0, "a reset offline left the count");
	require_frozen(never, 1, "an event opened disabled and offline");
	await((work_on(1), drain_samples(ring)), "a period set offline is not used");
	enable(never);
	require_counting(never, 1, "an event opened offline and enabled online");
}

static bool all_gained(int leader, const struct reading *before, size_t count)
{
	struct reading after[3];

	work_on(1);
	read_group(leader, after, count);
	for (size_t i = 0; i < count; i++)
		if (!reading_since(after[i], before[i]).count)
			return false;
	return true;
}

void hotplug_group(void)
{
	int leader = open_kept(grouped(cpu_clock()), NO_GROUP);
	int pin = open_kept(pinned(pmu_event("test_pmu", ON_ANY_CPU)), NO_GROUP);
	int watch = open_kept(watchpoint(), NO_GROUP);
	struct ring ring = ring_map(open_kept(sampled(cpu_clock(), MS), NO_GROUP));
	struct reading members[3];

	open_kept(page_faults(), leader);
	cpu_down(1);
	/* A hardware sibling moves the whole group to its PMU. */
	open_kept(pmu_event("test_pmu", ON_ANY_CPU), leader);
	read_group(leader, members, COUNT_OF(members));
	require_frozen(pin, 0, "a pinned event");
	drain_samples(ring);
	work();
	require(!drain_samples(ring), "samples from an offline CPU");
	cpu_up(1);
	await(all_gained(leader, members, COUNT_OF(members)), "a group's member does not count");
	require_counting(pin, 1, "a pinned event");
	require_counting(watch, 1, "a breakpoint");
	await((work_on(1), drain_samples(ring)), "sampling does not resume");
}

static void require_revoke_offline(void)
{
	int leader = open_kept(pmu_event("test_pmu", ON_ANY_CPU), NO_GROUP);
	int clock = open_kept(cpu_clock(), NO_GROUP);

	step("unregistering the PMU");
	/* That starts the timers, which must not outlive it. Only KASAN sees if they do. */
	override(TEST_PMU_INTERVAL, "1000");
	cpu_down(1);
	write_text(TEST_PMU_REVOKE, "1");
	require_errno(try_ioctl(leader, PERF_EVENT_IOC_ENABLE, 0), ENODEV, "a revoked event");
	cpu_up(1);
	close(leader);
	nap(1000 * MS);
	require_counting(clock, 1, "the event of another PMU");
}

void hotplug_close(void)
{
	int leader = open_kept(cpu_clock(), NO_GROUP), orphan = open_kept(page_faults(), leader);
	int lone_leader = open_kept(cpu_clock(), NO_GROUP),
	    sibling = open_kept(page_faults(), lone_leader);

	cpu_down(1);
	close(leader);
	close(sibling);
	close(open_kept(pmu_event("test_pmu", ON_ANY_CPU), NO_GROUP));
	cpu_up(1);
	require_counting(orphan, 1, "a sibling whose leader was closed");
	require_counting(lone_leader, 1, "a leader whose sibling was closed");
	if (series_abi()->revokes)
		require_revoke_offline();
}

void hotplug_throttle(void)
{
	int leader = open_kept(disabled(too_fast(cpu_clock())), NO_GROUP);
	int sibling = open_kept(event_of(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK), leader);
	struct ring ring = ring_map(leader);

	enable(leader);
	/* It is throttled for all but the start of each tick. */
	await_throttle(ring, 1);
	cpu_down(1);
	drain_samples(ring);
	require_frozen(sibling, 0, "the sibling of a throttled event");
	cpu_up(1);
	require(await_throttle(ring, 1).samples, "a throttled event takes no more samples");
	require_counting(sibling, 1, "the sibling of a throttled event");
	disable(leader);
}

/* Brings CPU 1 up as far as the hotplug state @name. cpu_up() does the rest. */
static void come_up_to(const char *name)
{
	write_text("/sys/devices/system/cpu/cpu1/hotplug/target", hotplug_state(name));
}

/* QEMU has no NMI for the watchdog, so this opens a pinned event where and as that does. */
void hotplug_watchdog(void)
{
	struct perf_event_attr counter = pinned(pmu_event("test_pmu", ON_ANY_CPU)),
			       greedy = counter;
	struct reading reading;
	int user, watchdog;

	greedy.exclusive = 1;
	cpu_down(1);
	user = open_kept(greedy, NO_GROUP);
	come_up_to("lockup_detector:online");
	watchdog = open_cpu(disabled(counter), 1, NO_GROUP);
	enable(watchdog);
	cpu_up(1);
	/* Another pinned event has the core go through all of them again. */
	close(open_cpu(counter, 1, NO_GROUP));
	require(read(watchdog, &reading, sizeof(reading)) > 0,
		"a kept event has taken the counter of the watchdog's stand-in");
	require_counting(watchdog, 1, "the watchdog's stand-in");
	require(read(user, &reading, sizeof(reading)) == 0,
		"the kept event has no counter, and should be in the error state");
}

/* 32-bit Arm, for one, wipes its breakpoints in such a state. */
void hotplug_start(void)
{
	int clock;

	cpu_down(1);
	clock = open_kept(cpu_clock(), NO_GROUP);
	come_up_to("printk:online");
	require_frozen(clock, 0, "an event whose CPU is still in the dynamic hotplug states");
	cpu_up(1);
	require_counting(clock, 1, "cpu-clock");
}

/*
 * The hotplug thread runs on the CPU after its events have stopped. An event on that
 * thread has the core schedule at each switch to it, which must not restart them.
 */
static void require_rotation_resumes(struct perf_event_attr attr, unsigned int counters)
{
	int thread = open_event(attr, find_thread("cpuhp/1"), -1, NO_GROUP, 0);
	int fds[ARM_COUNTERS + 3];
	size_t count = counters + 3;

	for (size_t i = 0; i < count; i++)
		fds[i] = open_kept(attr, NO_GROUP);
	require_turns(fds, count, counters);
	cpu_down(1);
	for (size_t i = 0; i < count; i++)
		require_frozen(fds[i], 0, "a multiplexed event");
	cpu_up(1);
	step("after the cycle");
	require_turns(fds, count, counters);
	require(read_event(thread).enabled, "the event on the hotplug thread was never enabled");
}

void hotplug_rotation(void)
{
	require_rotation_resumes(pmu_event("test_pmu", ON_ANY_CPU), TEST_PMU_COUNTERS);
}

/* The timer leaves with the CPU's other timers, and has not fired when the CPU is back. */
void hotplug_timer(void)
{
	int fds[TEST_PMU_COUNTERS + 3];

	override(TEST_PMU_INTERVAL, "2000");
	nap(20 * MS);
	for (size_t i = 0; i < COUNT_OF(fds); i++)
		fds[i] = open_kept(pmu_event("test_pmu", ON_ANY_CPU), NO_GROUP);
	cpu_down(1);
	cpu_up(1);
	write_text(TEST_PMU_INTERVAL, "5");
	nap(2000 * MS);
	require_turns(fds, COUNT_OF(fds), TEST_PMU_COUNTERS);
}

void hotplug_hardware(void)
{
	require_rotation_resumes(cycles(), ARM_COUNTERS);
}
