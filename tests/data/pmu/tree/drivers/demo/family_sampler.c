// SPDX-License-Identifier: GPL-2.0-only
// rules: cap-sampling
#include <linux/perf/family.h>

static void overflow(struct perf_event *event)
{
	perf_event_overflow(event, &data, regs);
}

int sampler_start(struct family *family)
{
	return perf_pmu_register(&family->pmu, "sampler", -1);
}
