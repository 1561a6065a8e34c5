/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The errno contract of pmu::event_init(), tried on the running kernel: -ENOENT
 * means "not my event" and nothing else. This needs only libc, since both
 * "perfvet probe" and the guest are built with it.
 *
 * Each event is opened disabled and closed at once. Nothing is written.
 */
#ifndef PERFVET_GUEST_PMU_PROBE_H
#define PERFVET_GUEST_PMU_PROBE_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/types.h>

#define PROBE_SYSFS "/sys/bus/event_source/devices"
/* Stands for a PMU's name in the trials of a type that nobody has. */
#define PROBE_NO_PMU "unregistered"

enum probe_verdict {
	PROBE_KEPT,
	PROBE_BROKEN,
	PROBE_EXCUSED, /* ENOENT, where that may rightly pass the event on */
	PROBE_DENIED, /* for lack of privilege, there is no telling */
	PROBE_UNKNOWN, /* nor for another reason */
};

struct probe_answer {
	const char *pmu;
	const char *trial; /* "plain", "sampling", "exclude", "task" or "config" */
	int error; /* 0 if the event was opened */
	enum probe_verdict verdict;
	const char *text; /* all of that, as a sentence */
};

struct pmu_probe {
	const char *sysfs;
	/* Returns 0 or an errno. */
	int (*try_event)(const struct perf_event_attr *attr, pid_t pid, int cpu);
	void (*report)(void *context, const struct probe_answer *answer);
	void *context;
};

/* The .try_event that asks the kernel. */
int probe_try_event(const struct perf_event_attr *attr, pid_t pid, int cpu);
/* Reports each trial. Returns false, with errno set, if the PMUs cannot be listed. */
bool probe_pmus(const struct pmu_probe *probe);

#endif
