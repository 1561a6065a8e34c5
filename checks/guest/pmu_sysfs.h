/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What sysfs says of a PMU: its type, a CPU that it serves, and its named events.
 * Needs only libc. @dir is the PMU's folder.
 */
#ifndef PERFVET_GUEST_PMU_SYSFS_H
#define PERFVET_GUEST_PMU_SYSFS_H

#include <dirent.h>
#include <linux/perf_event.h>
#include <stdbool.h>

/* The sorted entries of a folder, but for hidden ones. */
struct listing {
	struct dirent **at;
	int n; /* negative, with errno set, if it cannot be read */
};

struct listing listing_of(const char *dir, const char *name);
void listing_free(struct listing *listing);

/* The number that the file @name starts with, as does a list of CPUs; else -1. */
long pmu_number(const char *dir, const char *name);
/* Sets the config words of @attr to those of events/@name. False if that needs more to be said. */
bool pmu_encode(const char *dir, const char *name, struct perf_event_attr *attr);

#endif
