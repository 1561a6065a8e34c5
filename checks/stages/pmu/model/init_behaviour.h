/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How a PMU behaves, learnt by offering its event_init events of a known kind and
 * walking every path that each can take.
 */
#ifndef PERFVET_STAGES_PMU_MODEL_INIT_BEHAVIOUR_H
#define PERFVET_STAGES_PMU_MODEL_INIT_BEHAVIOUR_H

#include "csrc/walk/walk.h"
#include "stages/pmu/model/hotplug.h"

#define SEVERAL_CPU_PMUS "PERF_PMU_CAP_EXTENDED_HW_TYPE PERF_PMU_CAP_HETEROGENEOUS_CPUS"

/* The fixed types, which are ABI; the one that the core hands this PMU; and some other PMU's. */
enum {
	TYPE_HARDWARE,
	TYPE_SOFTWARE,
	TYPE_TRACEPOINT,
	TYPE_HW_CACHE,
	TYPE_RAW,
	TYPE_BREAKPOINT,
	TYPE_MAX,
	TYPE_DYNAMIC = TYPE_MAX,
	TYPE_FOREIGN,
	TYPES
};
enum { CONTEXT_INVALID, CONTEXT_HW, CONTEXT_SW };

/* Which inputs a value was computed from. */
enum {
	READS_TYPE = 1 << 0,
	READS_CONFIG = 1 << 1,
	READS_CPU = 1 << 2, /* event->cpu */
	READS_MODE = 1 << 3, /* sampling, and the exclude bits */
	READS_OTHER = 1 << 4, /* anything else about the event */
	READS_GUEST = 1 << 5, /* the config or hw of another PMU's event in the group */
	READS_REQUEST = READS_CONFIG | READS_CPU | READS_MODE | READS_OTHER,
};

/* Whatever a case leaves at zero is unknown. */
struct init_case {
	int type;
	bool sampling, excluding;
	enum { ON_ANY, ON_TASK, ON_CPU } target;
	enum {
		GROUP_ANY,
		GROUP_NEW,
		GROUP_OWN,
		GROUP_SOFTWARE, /* the leader and the siblings */
		GROUP_FOREIGN_LEADER,
		GROUP_FOREIGN_SIBLING,
	} group;
};

struct refusal {
	const struct node *at; /* where the error is made */
	bool enoent;
	bool forwarded; /* attr.type was rewritten */
	struct tested tested;
	struct passed_tests tests;
};

struct init_outcome {
	bool accepts;
	const char *unread; /* why some verdict is not known; NULL if all are */
	bool binds; /* an accepted event may get another event->cpu */
	bool vets_cpu; /* it may compare event->cpu with a CPU or mask of its own */
	bool leaves_cpu; /* it may accept an event on a CPU that is not the owner */
	bool identifies; /* it looks at which PMU a foreign group member has */
	VEC(struct refusal) refusals;
	struct nodes writes; /* to the event */
	struct nodes walks; /* loops over siblings */
	struct nodes trusts; /* uses of another PMU's event as if it were its own */
	struct nodes corrupts; /* the writes among them */
	bool reads_software; /* the config or hw of a software member, whether that decides or not */
	bool strays; /* what it has read there is taken for a pointer or an index */
};

struct init_behaviour {
	const struct node *init; /* NULL if event_init was not parsed: nothing else is known then */
	int registered; /* the type that it has */
	int usual; /* a type that it accepts */
	int context;
	struct nodes type_copies; /* where the driver saves pmu->type */
	struct init_outcome outcomes[TYPES];
	struct init_outcome for_cpu;
	bool takes_tasks;
	bool per_cpu; /* its callbacks use per-CPU variables */
	bool scarce; /* add hands out counters, and can run out of them */
	bool system; /* one CPU serves it: it binds events, migrates them or shows a cpumask */
	/* The member or global that event_init takes the owning CPU from, if it plainly does. */
	const struct node *owner;
	struct hotplugs hotplugs;
};

/* Tools read the sysfs file "cpumask" to learn which CPUs serve a system PMU. */
bool shows_cpumask(const struct syntax *file);
struct init_behaviour *init_observe(struct pmu_ctx *ctx, const struct driver *driver);
struct init_outcome init_run_case(struct pmu_ctx *ctx, const struct driver *driver,
				  struct init_case init_case);
/* Gives @report the .inputs and the .route of @refusal, which is one of @outcome's. */
void refusal_describe(struct arena *arena, const struct init_outcome *outcome,
		      const struct refusal *refusal, struct pmu_report *report);
/* Walks @function, and lists it as unchecked if a path is dropped. */
struct path_states pmu_walk(struct pmu_ctx *ctx, struct walk *walk, const struct node *function,
			    struct path_state start, const struct term *const *arguments);

#endif
