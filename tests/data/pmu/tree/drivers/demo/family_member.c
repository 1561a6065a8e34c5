// SPDX-License-Identifier: GPL-2.0-only
// rules: errno-foreign errno-owned init-no-type-test init-early-write cap-sampling
#include <linux/perf/family.h>

static int member_map(struct perf_event *event)
{
	if (event->attr.type != PERF_TYPE_HARDWARE)
		return -EOPNOTSUPP; /* expect: errno-foreign */
	return event->attr.exclude_user;
}

void member_setup(struct family *family)
{
	family->map_event = member_map;
	perf_pmu_register(&family->pmu, "member", -1); /* expect: cap-sampling */
}
