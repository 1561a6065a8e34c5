/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * "perfvet probe": the trials of guest/pmu_probe.h, as findings and coverage.
 */
#ifndef PERFVET_STAGES_BOOT_ERRNO_PROBE_H
#define PERFVET_STAGES_BOOT_ERRNO_PROBE_H

#include "finding/result.h"
#include "guest/pmu_probe.h"

/* @probe gives the sysfs folder and the way to open an event. */
void errno_probe_run(struct pmu_probe probe, struct result *result);

#endif
