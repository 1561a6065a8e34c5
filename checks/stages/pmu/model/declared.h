/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a struct pmu declares, in each config and for each user of a set-up helper.
 */
#ifndef PERFVET_STAGES_PMU_MODEL_DECLARED_H
#define PERFVET_STAGES_PMU_MODEL_DECLARED_H

#include "stages/pmu/ctx.h"

/* @driver; then as it is on each side of every #if that one of its stores stands under. */
struct drivers driver_configs(struct pmu_ctx *ctx, const struct driver *driver);
/* If a set-up helper serves several drivers, the PMU of each. */
struct drivers driver_users(struct pmu_ctx *ctx, const struct driver *driver);

/* True too if this kernel has no such capability: nothing can be demanded then. */
bool pmu_declares(struct pmu_ctx *ctx, const struct driver *driver, const char *capability);
/* The core itself delivers the samples of software, tracepoint and breakpoint PMUs. */
bool pmu_served_by_core(const struct pmu_ctx *ctx, const struct driver *driver);
/* Whether the callbacks hand the event to a back end that was not parsed. */
bool pmu_delegates(struct pmu_ctx *ctx, const struct driver *driver);

/* Reports a fault of the whole PMU. What a shared helper lacks is reported there alone. */
void declared_emit(struct pmu_ctx *ctx, const struct driver *driver, struct pmu_report report,
		   const char *message);

#endif
