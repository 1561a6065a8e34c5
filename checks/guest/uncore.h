/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The Nehalem uncore PMU, on a machine of two packages. CPU 0 cannot be
 * unplugged, so the scenarios use the second package.
 */
#ifndef PERFVET_GUEST_UNCORE_H
#define PERFVET_GUEST_UNCORE_H

#include "event.h"

#define UNCORE_GENERAL 8
#define FIRST_CORE 2
#define SECOND_CORE 3

struct perf_event_attr uncore(uint64_t config);
/* The event code of member @index of a full group: eight general events, then the fixed one. */
uint64_t uncore_member(size_t index);
/* Returns the leader, enabled, to be read with read_group(). */
int uncore_open_full_group(int cpu);
/* The CPU that serves the second package. */
int uncore_serving_cpu(void);
/* Unplugs that CPU, checks that the other one took over, and returns the first. */
int uncore_unplug_owner(void);
/* Without the model an event counts nothing, but its time still shows that it has a counter. */
void require_running(int fd, const char *what);

#endif
