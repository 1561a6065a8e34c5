// SPDX-License-Identifier: GPL-2.0-only
/* sample_disable, driven by its ioctl. */
#include <fcntl.h>
#include <signal.h>

#include "program.h"

/* The event is the caller's own, so no sample is in flight on another CPU. */
static void require_silent(int fd, struct ring ring, uint64_t period)
{
	uint64_t start = read_event(fd).count;
	struct records found;

	await((work(), read_event(fd).count >= start + 10 * period),
	      "it does not count while muted");
	found = drain(ring, (struct records){ 0 });
	require(!found.samples && !found.lost, "%u samples and %u lost records while muted",
		found.samples, found.lost);
}

static void toggle(const char *name, struct perf_event_attr attr, uint64_t period)
{
	struct records found = { 0 };
	struct ring ring;
	int fd;

	step("%s", name);
	fd = open_self(muted(sampled(attr, period)), NO_GROUP);
	ring = ring_map(fd);
	require_silent(fd, ring, period);
	mute(fd, MUTE_CLEAR);
	await((work(), found = drain(ring, found), found.samples), "no samples after unmuting");
	require(!found.lost, "muted samples were reported as lost");
	mute(fd, MUTE_SET);
	drain_samples(ring);
	require_silent(fd, ring, period);
	disable(fd);
}

void mute_ioctl(void)
{
	toggle("cpu-clock", cpu_clock(), MS);
	toggle("page-faults", page_faults(), 1);
	toggle("tracepoint", tracepoint("sys_enter_getppid"), 1);
	toggle("breakpoint", watchpoint(), 1);
}

void mute_nesting(void)
{
	static const struct {
		enum mute_op op;
		int level;
	} moves[] = {
		{ MUTE_DEC, 0 },  { MUTE_DEC, -1 }, { MUTE_INC, 0 }, { MUTE_INC, 1 },
		{ MUTE_INC, 2 },  { MUTE_DEC, 1 },  { MUTE_INC, 2 }, { MUTE_CLEAR, 0 },
		{ MUTE_DEC, -1 }, { MUTE_SET, 1 },  { MUTE_DEC, 0 },
	};
	int fd = open_self(muted(sampled(page_faults(), 1)), NO_GROUP);
	struct ring ring = ring_map(fd);

	for (size_t i = 0; i < COUNT_OF(moves); i++) {
		mute(fd, moves[i].op);
		require(fault_is_sampled(ring) == (moves[i].level <= 0),
			"operation %zu should leave the level at %d, but the event is %s", i + 1,
			moves[i].level, moves[i].level <= 0 ? "muted" : "not muted");
	}
}

static volatile sig_atomic_t signals;

static void on_signal(int number)
{
	signals = number;
}

static void require_signal_waits(int fd, int number)
{
	signals = 0;
	for (int i = 0; i < 3; i++)
		require_counting(fd, 0, "the muted event");
	require(!signals, "a signal came while muted");
	mute(fd, MUTE_CLEAR);
	await((work(), signals == number), "no signal after unmuting");
}

static void refresh_waits(void)
{
	int fd = open_self(disabled(muted(sampled(page_faults(), 1))), NO_GROUP);
	struct ring ring = ring_map(fd);

	step("SIGIO and PERF_EVENT_IOC_REFRESH");
	signal(SIGIO, on_signal);
	must(fcntl(fd, F_SETOWN, getpid()), "F_SETOWN");
	must(fcntl(fd, F_SETFL, O_ASYNC), "F_SETFL");
	must(ioctl(fd, PERF_EVENT_IOC_REFRESH, 1), "PERF_EVENT_IOC_REFRESH");
	require_signal_waits(fd, SIGIO);
	require(drain_samples(ring), "the refresh gave no sample");
	await(!fault_is_sampled(ring), "the refresh is never spent");
	ring_unmap(ring);
	close(fd);
}

static void sigtrap_waits(void)
{
	struct perf_event_attr attr = disabled(muted(sampled(page_faults(), 1)));
	int fd;

	step("sigtrap");
	attr.sigtrap = 1;
	attr.remove_on_exec = 1;
	attr.exclude_kernel = 1;
	signal(SIGTRAP, on_signal);
	fd = open_self(attr, NO_GROUP);
	enable(fd);
	require_signal_waits(fd, SIGTRAP);
	close(fd);
}

static void program_waits(void)
{
	int fd = open_self(muted(sampled(page_faults(), 1)), NO_GROUP);
	struct loaded_program program = attach_overflow_counter(fd, true);

	step("the event's program");
	require_counting(fd, 0, "the muted event");
	require(mailbox_get(program).result == 0, "it ran while muted");
	mute(fd, MUTE_CLEAR);
	fault();
	require(mailbox_get(program).result > 0, "it does not run after unmuting");
}

void mute_signals(void)
{
	refresh_waits();
	sigtrap_waits();
	program_waits();
}

static bool is_sampled(struct ring ring, const struct worker_task *child)
{
	drain_samples(ring);
	worker_work_on(child, 0);
	return drain(ring, (struct records){ .pid = child->pid }).samples > 0;
}

void mute_inherit(void)
{
	/* An inherited event can be mapped only if it is bound to a CPU. */
	int fd = open_event(inherited(muted(sampled(page_faults(), 1))), 0, 0, NO_GROUP, 0);
	struct ring ring = ring_map(fd);
	struct worker_task first, second;

	mute(fd, MUTE_CLEAR);
	first = worker_start();
	require(is_sampled(ring, &first), "a child forked while unmuted is muted");
	mute(fd, MUTE_SET);
	require(!is_sampled(ring, &first), "muting does not reach a child");
	second = worker_start();
	require(!is_sampled(ring, &second), "a child forked while muted is sampled");
	mute(fd, MUTE_DEC);
	require(is_sampled(ring, &first) && is_sampled(ring, &second),
		"unmuting does not reach every child");
	require_errno(try_set_slot(event_array(1), 0, fd), EOPNOTSUPP,
		      "putting an inherited event in a map");
}

void mute_throttle(void)
{
	int leader = open_self(disabled(muted(too_fast(cpu_clock()))), NO_GROUP);
	int sibling = open_self(event_of(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK), leader);
	struct ring ring = ring_map(leader);
	struct records found = { 0 };

	enable(leader);
	/* A second throttle shows that the first has ended. */
	for (int round = 0; round < 2; round++)
		found.samples += await_throttle(ring, 0).samples;
	require(!found.samples, "%u samples while muted", found.samples);
	require_counting(sibling, 0, "the sibling of a muted and throttled event");
	mute(leader, MUTE_CLEAR);
	await((work(), drain_samples(ring)), "no samples after unmuting a throttled event");
	disable(leader);
}

static struct records sample_window(int fd, struct ring ring)
{
	mute(fd, MUTE_CLEAR);
	fault();
	mute(fd, MUTE_SET);
	return drain(ring, (struct records){ 0 });
}

/* A sample holds a count and two times, or with @group a size, two times and two counts. */
static void require_stretch_left_out(bool group)
{
	const uint64_t stretch = 50 * MS;
	struct perf_event_attr attr = disabled(muted(sampled(page_faults(), 1)));
	size_t own = group ? 3 : 0;
	struct records before, after;
	struct reading total[2];
	struct ring ring;
	int fd, clock;

	step("%s", group ? "a group" : "one event");
	attr.sample_type = PERF_SAMPLE_READ;
	fd = open_self(group ? grouped(attr) : attr, NO_GROUP);
	clock = open_self(cpu_clock(), group ? fd : NO_GROUP);
	ring = ring_map(fd);
	enable(fd);
	before = sample_window(fd, ring);
	for (uint64_t start = read_event(clock).count; read_event(clock).count < start + stretch;)
		work();
	fault();
	after = sample_window(fd, ring);
	require(before.samples && after.samples, "a window has no sample");
	require(after.last[own] - before.last[own] == after.samples,
		"%u samples of one page fault each are charged with %" PRIu64, after.samples,
		after.last[own] - before.last[own]);
	require(!group || after.last[own + 1] - before.last[own + 1] < stretch / 2,
		"the sibling's clock charges a window with the muted stretch");
	if (group)
		read_group(fd, total, COUNT_OF(total));
	else
		total[0] = read_event(fd);
	require(total[0].count > after.last[own] + WORK_FAULTS,
		"read() leaves out what was counted while muted");
	disable(fd);
}

void mute_read(void)
{
	require_stretch_left_out(false);
	require_stretch_left_out(true);
}

void mute_errors(void)
{
	struct perf_event_attr faults = sampled(page_faults(), 1), precise = muted(faults);
	struct perf_event_attr output = event_of(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_BPF_OUTPUT);

	precise.precise_ip = 1;
	require_errno(try_ioctl(open_self(muted(faults), NO_GROUP), IOC_SAMPLE_DISABLE, MUTE_OPS),
		      EINVAL, "an unknown operation");
	require_errno(try_ioctl(open_self(faults, NO_GROUP), IOC_SAMPLE_DISABLE, MUTE_SET), EINVAL,
		      "muting an event without sample_muted");
	require_errno(try_open_cpu(muted(page_faults()), 0, NO_GROUP), EINVAL,
		      "sample_muted on a counting event");
	require_errno(try_open_cpu(precise, 0, NO_GROUP), EOPNOTSUPP,
		      "sample_muted with precise_ip");
	require_errno(try_open_cpu(muted(sampled(output, 1)), 0, NO_GROUP), EOPNOTSUPP,
		      "sample_muted on a BPF output event");
}
