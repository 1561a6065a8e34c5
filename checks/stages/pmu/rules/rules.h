/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The PMU rules, a file for each subject. finding/rules_pmu*.c explain them.
 */
#ifndef PERFVET_STAGES_PMU_RULES_RULES_H
#define PERFVET_STAGES_PMU_RULES_RULES_H

#include "stages/pmu/rules/init_behaviour.h"

#define SEVERAL_CPU_PMUS "PERF_PMU_CAP_EXTENDED_HW_TYPE PERF_PMU_CAP_HETEROGENEOUS_CPUS"
#define MIGRATE "perf_pmu_migrate_context"
#define SETUP_STATE "cpuhp_setup_state*"

struct filtering {
	const char *status; /* "filtered", "missing" or "exempt" */
	const char *reason;
};

/* errno-foreign, errno-owned, init-no-type-test, init-early-write */
void check_ownership(struct audit *audit, const struct driver *driver);
/* filter-missing, filter-polarity, add-return */
struct filtering check_filter(struct audit *audit, const struct driver *driver);
/* cap-*, task-context, event-cpu, pmu-module, pmu-parent, pmu-callback */
void check_setup(struct audit *audit, const struct driver *driver);
/* group-* */
void check_groups(struct audit *audit, const struct driver *driver);
/* hotplug-missing, hotplug-no-migrate, hotplug-target */
void check_hotplug(struct audit *audit, const struct driver *driver);
/* irq-affinity */
void check_interrupts(struct audit *audit, const struct driver *driver);
/* atomic-sleep */
void check_callbacks(struct audit *audit, const struct driver *driver);
/* The class of lock that @node takes, if it is guard() or one of its family; else "". */
const char *guarded_lock(const struct node *node);

/* hotplug-leak, hotplug-order, register-leak */
void check_lifetime(struct audit *audit, const struct syntax *file);
/* unregister-order, unregister-busy */
void check_unregister(struct audit *audit, const struct syntax *file);
/* pmu-unbind */
void check_unbind(struct audit *audit, const struct syntax *file);
/* timer-leak, timer-literal */
void check_timers(struct audit *audit, const struct syntax *file);

/* The functions of the files that register the PMU at @registration, and that fill it in. */
struct nodes hotplug_scope(struct audit *audit, const struct driver *driver,
			   const struct node *registration);
/* The offline callbacks that the functions in @scope install. */
struct nodes hotplug_teardowns(struct audit *audit, const struct nodes *scope);

#endif
