/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Gives a stage that runs single drivers its kernel, takes it through the series, and blames what it
 * finds. The kernel has only what the series does outside those drivers, so that a change to a
 * driver links none.
 */
#ifndef PERFVET_PIPELINE_DRIVERS_H
#define PERFVET_PIPELINE_DRIVERS_H

#include "pipeline/review.h"

/* Finds the drivers and reads their descriptions. It builds nothing. */
bool drivers_plan(struct review *review, struct error *err);
/* After the other stages, whose findings it may confirm. */
bool drivers_run(struct review *review, struct error *err);

#endif
