// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf_event.h>

static int toy_event_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event))
		return -EINVAL;
	return 0;
}

static struct pmu toy_pmu = {
	.event_init = toy_event_init,
};

static int __init toy_init(void)
{
	return perf_pmu_register(&toy_pmu, "toy", -1);
}
device_initcall(toy_init);
