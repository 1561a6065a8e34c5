/* SPDX-License-Identifier: GPL-2.0-only */

struct family {
	struct pmu pmu;
	int (*map_event)(struct perf_event *event);
};

#define to_family(p) container_of(p, struct family, pmu)
