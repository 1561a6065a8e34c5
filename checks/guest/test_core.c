// SPDX-License-Identifier: GPL-2.0-only
/* What perf does on any kernel: the guards for somebody else's series. */
#include "program.h"

#define HITS 25

static void count_group(void)
{
	int leader = open_self(disabled(grouped(cpu_clock())), NO_GROUP);
	struct reading members[3];

	open_self(page_faults(), leader);
	open_self(context_switches(), leader);
	work();
	read_group(leader, members, COUNT_OF(members));
	require(!members[1].count, "a sibling counts while its leader is disabled");
	enable(leader);
	await((work(), read_group(leader, members, COUNT_OF(members)),
	       members[0].count && members[1].count && members[2].count),
	      "a member of an enabled group does not count");
}

void core_count(void)
{
	int fd = open_self(disabled(page_faults()), NO_GROUP);

	require_frozen(fd, 0, "an event opened disabled");
	enable(fd);
	for (int cpu = 0; cpu < CPUS; cpu++) {
		step("CPU %d", cpu);
		require_counting(fd, cpu, "a task event");
		require_counting(open_cpu(cpu_clock(), cpu, NO_GROUP), cpu, "a CPU event");
	}
	step("%s", "");
	disable(fd);
	require_frozen(fd, 0, "a disabled event");
	must(ioctl(fd, PERF_EVENT_IOC_RESET, 0), "PERF_EVENT_IOC_RESET");
	require(read_event(fd).count == 0, "a reset left the count");
	count_group();
}

void core_sample(void)
{
	struct ring faults = ring_map(open_self(sampled(page_faults(), 1), NO_GROUP));
	struct ring clock = ring_map(open_self(sampled(cpu_clock(), MS), NO_GROUP));
	struct records found = { .pid = getpid() };

	for (unsigned int i = 0; i < HITS; i++)
		require(fault_is_sampled(faults), "a page fault left no sample with its address");
	await((work(), found = drain(clock, found), found.samples >= 5),
	      "cpu-clock gave only %u samples", found.samples);
}

void core_inherit(void)
{
	int fd = open_self(inherited(page_faults()), NO_GROUP);
	int own = open_self(page_faults(), NO_GROUP);
	struct worker_task child = worker_start();
	uint64_t mine, all;

	for (int cpu = 0; cpu < CPUS; cpu++)
		worker_work_on(&child, cpu);
	worker_stop(&child);
	disable(own);
	mine = read_event(own).count;
	all = read_event(fd).count;
	require(all >= mine + (uint64_t)CPUS * WORK_FAULTS,
		"%" PRIu64 " page faults with the child's, %" PRIu64 " without", all, mine);
}

static void require_hits(int fd)
{
	uint64_t count;

	for (unsigned int i = 0; i < HITS; i++) {
		getppid();
		watched = i;
	}
	count = read_event(fd).count;
	require(count == HITS, "%u hits were counted as %" PRIu64, HITS, count);
}

void core_tracepoint(void)
{
	require_hits(open_self(tracepoint("sys_enter_getppid"), NO_GROUP));
}

void core_breakpoint(void)
{
	require_hits(open_self(watchpoint(), NO_GROUP));
}

void core_throttle(void)
{
	int fd = open_self(too_fast(cpu_clock()), NO_GROUP);

	await_throttle(ring_map(fd), 0);
	disable(fd);
}

void core_bpf_overflow(void)
{
	for (int keep = 0; keep <= 1; keep++) {
		int fd = open_self(sampled(page_faults(), 1), NO_GROUP);
		struct loaded_program program = attach_overflow_counter(fd, keep);

		require(fault_is_sampled(ring_map(fd)) == keep,
			"the program returned %d, and the sample was %s", keep,
			keep ? "dropped" : "kept");
		require(mailbox_get(program).result > 0, "the program did not run");
	}
}

void core_multiplex(void)
{
	int fds[ARM_COUNTERS + 3];

	for (size_t i = 0; i < COUNT_OF(fds); i++)
		fds[i] = open_cpu(cycles(), 1, NO_GROUP);
	require_turns(fds, COUNT_OF(fds), ARM_COUNTERS);
}
