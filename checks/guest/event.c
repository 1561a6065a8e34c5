// SPDX-License-Identifier: GPL-2.0-only
/* Describing, opening and reading events. */
#include "event.h"

#include <limits.h>
#include <linux/hw_breakpoint.h>
#include <string.h>
#include <sys/syscall.h>

#define MAX_GROUP 16

struct perf_event_attr event_of(uint32_t type, uint64_t config)
{
	return (struct perf_event_attr){
		.type = type,
		.size = sizeof(struct perf_event_attr),
		.config = config,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
}

struct perf_event_attr pmu_event(const char *pmu, uint64_t config)
{
	return event_of((uint32_t)read_number(text_of(PMUS "/%s/type", pmu)), config);
}

struct perf_event_attr cpu_clock(void)
{
	return event_of(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
}

struct perf_event_attr page_faults(void)
{
	return event_of(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
}

struct perf_event_attr context_switches(void)
{
	return event_of(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);
}

struct perf_event_attr cycles(void)
{
	return event_of(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
}

struct perf_event_attr tracepoint(const char *name)
{
	return event_of(PERF_TYPE_TRACEPOINT,
			read_number(text_of(TRACING "/events/syscalls/%s/id", name)));
}

struct perf_event_attr watchpoint(void)
{
	struct perf_event_attr attr = event_of(PERF_TYPE_BREAKPOINT, 0);

	attr.bp_type = HW_BREAKPOINT_W;
	attr.bp_addr = (uintptr_t)&watched;
	attr.bp_len = sizeof(watched);
	attr.exclude_kernel = 1;
	return attr;
}

struct perf_event_attr sampled(struct perf_event_attr attr, uint64_t period)
{
	attr.sample_period = period;
	attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_ADDR;
	return attr;
}

struct perf_event_attr disabled(struct perf_event_attr attr)
{
	attr.disabled = 1;
	return attr;
}

struct perf_event_attr pinned(struct perf_event_attr attr)
{
	attr.pinned = 1;
	return attr;
}

struct perf_event_attr inherited(struct perf_event_attr attr)
{
	attr.inherit = 1;
	return attr;
}

struct perf_event_attr grouped(struct perf_event_attr attr)
{
	attr.read_format |= PERF_FORMAT_GROUP;
	return attr;
}

/* The word of flags follows read_format. Both guest architectures are little-endian. */
static struct perf_event_attr with_flag(struct perf_event_attr attr, unsigned int bit)
{
	size_t flags = offsetof(struct perf_event_attr, read_format) + sizeof(attr.read_format);

	((unsigned char *)&attr)[flags + bit / 8] |= 1U << bit % 8;
	return attr;
}

/* A reserved bit is refused before the group is looked at, so this creates no event. */
static bool knows_flag(unsigned int bit)
{
	return try_open(with_flag(cpu_clock(), bit), 0, -1, INT_MAX, 0) == -EBADF;
}

const struct series_abi *series_abi(void)
{
	static const struct series_abi stable = { 63, 62, _IO('$', 32), 212, false };
	static const struct series_abi mainline = { 40, 41, _IO('$', 12), 0, true };

	return knows_flag(stable.muted_bit) || knows_flag(stable.kept_bit) ? &stable : &mainline;
}

struct perf_event_attr muted(struct perf_event_attr attr)
{
	return with_flag(attr, series_abi()->muted_bit);
}

struct perf_event_attr kept(struct perf_event_attr attr)
{
	return with_flag(attr, series_abi()->kept_bit);
}

int try_open(struct perf_event_attr attr, pid_t pid, int cpu, int group, unsigned long flags)
{
	long fd = syscall(SYS_perf_event_open, &attr, pid, cpu, group, flags);

	return fd < 0 ? -errno : (int)fd;
}

int open_event(struct perf_event_attr attr, pid_t pid, int cpu, int group, unsigned long flags)
{
	int fd = try_open(attr, pid, cpu, group, flags);

	require(fd >= 0, "opening an event of type %u, config %#llx, on CPU %d gave %s", attr.type,
		attr.config, cpu, strerrorname_np(-fd));
	return fd;
}

int try_open_cpu(struct perf_event_attr attr, int cpu, int group)
{
	return try_open(attr, -1, cpu, group, 0);
}

int open_cpu(struct perf_event_attr attr, int cpu, int group)
{
	return open_event(attr, -1, cpu, group, 0);
}

int open_self(struct perf_event_attr attr, int group)
{
	return open_event(attr, 0, -1, group, 0);
}

int try_ioctl(int fd, unsigned long request, unsigned long argument)
{
	return ioctl(fd, request, argument) < 0 ? -errno : 0;
}

void enable(int fd)
{
	must(ioctl(fd, PERF_EVENT_IOC_ENABLE, 0), "PERF_EVENT_IOC_ENABLE");
}

void disable(int fd)
{
	must(ioctl(fd, PERF_EVENT_IOC_DISABLE, 0), "PERF_EVENT_IOC_DISABLE");
}

void mute(int fd, enum mute_op op)
{
	must(ioctl(fd, IOC_SAMPLE_DISABLE, (unsigned long)op), "PERF_EVENT_IOC_SAMPLE_DISABLE");
}

struct reading read_event(int fd)
{
	struct reading reading;
	long size = must(read(fd, &reading, sizeof(reading)), "reading an event");

	require(size != 0, "an event is in the error state");
	require(size == sizeof(reading), "reading an event gave %ld bytes", size);
	return reading;
}

void read_group(int leader, struct reading *members, size_t count)
{
	struct {
		uint64_t members, enabled, running, counts[MAX_GROUP];
	} group = { 0 };

	must(read(leader, &group, sizeof(group)), "reading a group");
	require(group.members == count, "a group of %zu has %" PRIu64 " members", count,
		group.members);
	for (size_t i = 0; i < count; i++)
		members[i] = (struct reading){ group.counts[i], group.enabled, group.running };
}

struct reading reading_since(struct reading after, struct reading before)
{
	require(after.count >= before.count && after.enabled >= before.enabled &&
			after.running >= before.running,
		"an event went backwards, from " READING " to " READING, READING_OF(before),
		READING_OF(after));
	return (struct reading){ after.count - before.count, after.enabled - before.enabled,
				 after.running - before.running };
}

static struct reading after_work(int fd, int cpu, struct reading before)
{
	work_on(cpu);
	return reading_since(read_event(fd), before);
}

void require_counting(int fd, int cpu, const char *what)
{
	struct reading before = read_event(fd), gain;

	await((gain = after_work(fd, cpu, before), gain.count && gain.running),
	      "%s does not count: it gained " READING, what, READING_OF(gain));
}

void require_frozen(int fd, int cpu, const char *what)
{
	struct reading before = read_event(fd), gain;

	nap(10 * MS);
	gain = after_work(fd, cpu, before);
	require(!gain.count && !gain.enabled && !gain.running,
		"%s should stand still, but gained " READING, what, READING_OF(gain));
}

/* The mean number of events running; 0 until each has counted, and waited for a counter. */
static double counters_in_use(const int *fds, const struct reading *before, size_t count)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++) {
		struct reading gain = reading_since(read_event(fds[i]), before[i]);

		if (!gain.count || !gain.running || gain.running == gain.enabled)
			return 0;
		sum += (double)gain.running / (double)gain.enabled;
	}
	return sum;
}

void require_turns(const int *fds, size_t count, unsigned int counters)
{
	struct reading before[MAX_GROUP];
	double used;

	for (size_t i = 0; i < count; i++)
		before[i] = read_event(fds[i]);
	nap(100 * MS);
	/* The events are not read at one instant, an error that fades as time goes on. */
	await((used = counters_in_use(fds, before, count),
	       used > counters - 0.1 && used < counters + 0.1),
	      "%zu events should take turns on %u counters, but %s", count, counters,
	      used > 0 ? text_of("use %.2f", used) : "one never counts or never waits");
}
