// SPDX-License-Identifier: GPL-2.0-only
// rules: errno-foreign errno-owned init-no-type-test init-early-write cap-exclude
#include <linux/perf/family.h>

static int family_init(struct perf_event *event)
{
	int id = to_family(event->pmu)->map_event(event);

	return id < 0 ? id : 0;
}

void family_setup(struct family *family)
{
	struct pmu *pmu = &family->pmu;

	pmu->event_init = family_init;
}

/* The event_init of a private ops table makes no PMU. */
struct private_ops {
	int (*event_init)(struct perf_event *event);
};

static int private_init(struct perf_event *event)
{
	return -EINVAL;
}
static const struct private_ops ops = { .event_init = private_init };
