/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * perf events for scenarios: attributes that compose, as in muted(sampled(...)),
 * readings, ring buffers, and the checks that many scenarios share.
 */
#ifndef PERFVET_GUEST_EVENT_H
#define PERFVET_GUEST_EVENT_H

#include <linux/perf_event.h>
#include <sys/ioctl.h>

#include "guest.h"

/* The ABI of the bundled series, which the host's headers lack. Its numbers differ by series. */
struct series_abi {
	unsigned int muted_bit, kept_bit;
	unsigned long mute_ioctl;
	int32_t helper; /* 0 where it is a kfunc */
	bool revokes; /* unregistering a PMU takes its events away */
};

const struct series_abi *series_abi(void);

#define IOC_SAMPLE_DISABLE (series_abi()->mute_ioctl)
#define KEEP_OFFLINE_SYSCTL "/proc/sys/kernel/perf_event_keep_offline"
#define TEST_CLIENT "/sys/kernel/debug/perf_test_client"
#define TEST_PMU_REVOKE "/sys/module/test_pmu/parameters/revoke"
#define TEST_PMU_COUNTERS 4
enum mute_op { MUTE_CLEAR, MUTE_SET, MUTE_INC, MUTE_DEC, MUTE_OPS };
enum test_pmu_config { ON_ANY_CPU, ON_EVEN_CPUS, ON_ODD_CPUS };

/* QEMU's PMUv3: six general counters, which can count cycles too, and the cycle counter. */
#define ARM_COUNTERS 7
#define UNCORE_FIXED 0xff
#define NO_GROUP (-1)

struct perf_event_attr event_of(uint32_t type, uint64_t config);
struct perf_event_attr pmu_event(const char *pmu, uint64_t config);
struct perf_event_attr cpu_clock(void);
struct perf_event_attr page_faults(void);
struct perf_event_attr context_switches(void);
struct perf_event_attr cycles(void);
/* @name is that of a system call's tracepoint, such as "sys_enter_getppid". */
struct perf_event_attr tracepoint(const char *name);
/* Writes to @watched. */
struct perf_event_attr watchpoint(void);

struct perf_event_attr sampled(struct perf_event_attr attr, uint64_t period);
struct perf_event_attr disabled(struct perf_event_attr attr);
struct perf_event_attr pinned(struct perf_event_attr attr);
struct perf_event_attr inherited(struct perf_event_attr attr);
/* For a leader that is read with read_group(). */
struct perf_event_attr grouped(struct perf_event_attr attr);
struct perf_event_attr muted(struct perf_event_attr attr);
struct perf_event_attr kept(struct perf_event_attr attr);

int try_open(struct perf_event_attr attr, pid_t pid, int cpu, int group, unsigned long flags);
int open_event(struct perf_event_attr attr, pid_t pid, int cpu, int group, unsigned long flags);
int try_open_cpu(struct perf_event_attr attr, int cpu, int group);
int open_cpu(struct perf_event_attr attr, int cpu, int group);
int open_self(struct perf_event_attr attr, int group);

int try_ioctl(int fd, unsigned long request, unsigned long argument);
void enable(int fd);
void disable(int fd);
void mute(int fd, enum mute_op op);

struct reading {
	uint64_t count, enabled, running;
};

#define READING "count %" PRIu64 ", enabled %" PRIu64 " ns, running %" PRIu64 " ns"
#define READING_OF(reading) (reading).count, (reading).enabled, (reading).running

struct reading read_event(int fd);
/* The group must have exactly @count members. */
void read_group(int leader, struct reading *members, size_t count);
struct reading reading_since(struct reading after, struct reading before);

/* Count and running time rise under work on @cpu. */
void require_counting(int fd, int cpu, const char *what);
/* Nothing moves under work on @cpu, not even the enabled time. */
void require_frozen(int fd, int cpu, const char *what);
/* Each event both runs and waits, with @counters of them running at a time. */
void require_turns(const int *fds, size_t count, unsigned int counters);

struct ring {
	struct perf_event_mmap_page *page;
};

/* What drain() found. It counts only samples of .pid and at .address, where they are set. */
struct records {
	pid_t pid;
	uint64_t address;
	unsigned int samples, lost, throttles;
	uint64_t last[5]; /* the first words of the last sample */
};

struct ring ring_map(int fd);
void ring_unmap(struct ring ring);
struct records drain(struct ring ring, struct records wanted);
unsigned int drain_samples(struct ring ring);
/* Takes a page fault, and tells whether it was sampled. */
bool fault_is_sampled(struct ring ring);
/* Lowers the maximum rate, and makes @clock sample far above it. */
struct perf_event_attr too_fast(struct perf_event_attr clock);
struct records await_throttle(struct ring ring, int cpu);

#endif
