/* SPDX-License-Identifier: GPL-2.0-only */
/* As much of the core's interface as the rules read. modernise() makes a new core of it. */
#define PERF_PMU_CAP_NO_INTERRUPT 1
#define PERF_PMU_CAP_NO_EXCLUDE 2
#define PERF_PMU_CAP_EXTENDED_HW_TYPE 4
#define for_each_sibling_event(sibling, event) lockdep_assert_event_ctx(event); for (;;)

struct pmu {
	struct module *module;
	struct device *parent;
	int type;
	int capabilities;
	int scope;
	struct perf_cpu_context *pmu_cpu_context;
	int task_ctx_nr;
	int (*event_init)(struct perf_event *);
	int (*add)(struct perf_event *, int);
	void (*del)(struct perf_event *, int);
	void (*start)(struct perf_event *, int);
	void (*stop)(struct perf_event *, int);
	void (*read)(struct perf_event *);
	bool (*filter)(struct pmu *, int);
	int (*filter_match)(struct perf_event *);
};
