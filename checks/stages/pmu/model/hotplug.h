/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The CPU hotplug callbacks that a driver installs for each PMU that it registers.
 */
#ifndef PERFVET_STAGES_PMU_MODEL_HOTPLUG_H
#define PERFVET_STAGES_PMU_MODEL_HOTPLUG_H

#include "stages/pmu/ctx.h"

#define MIGRATE "perf_pmu_migrate_context"
#define SETUP_STATE "cpuhp_setup_state*"
#define PICKS_ANY \
	"cpumask_any* cpumask_first* cpumask_last cpumask_next* cpumask_local_spread cpumask_nth* cpumask_random"

struct hotplug {
	const struct node *registration;
	struct nodes scope; /* the functions of the files that register the PMU and fill it in */
	struct nodes startups, teardowns; /* the online and offline callbacks that they install */
	bool runs; /* there is one, and an instance for it if its state is a multi-instance one */
};

struct hotplugs {
	struct hotplug *at;
	size_t n, cap;
};

/* One for each registration of @driver. */
struct hotplugs hotplugs_find(struct pmu_ctx *ctx, const struct driver *driver);
/* The offline callbacks that the functions in @scope install. */
struct nodes hotplug_teardowns(struct pmu_ctx *ctx, const struct nodes *scope);
/* Whether the callbacks that @setup, a call of SETUP_STATE, installs run on the CPU that they are for. */
bool hotplug_runs_on_cpu(struct pmu_ctx *ctx, const struct node *setup);

#endif
