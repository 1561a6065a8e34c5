/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The pmu stage, at each step of a series.
 */
#ifndef PERFVET_PIPELINE_PMUS_H
#define PERFVET_PIPELINE_PMUS_H

#include "pipeline/run.h"

struct pmus;

struct pmus *pmus_new(struct run *run, struct error *err);
bool pmus_step(struct pmus *pmus, unsigned int step, struct error *err);
/* Adds the findings to the run's result. */
void pmus_finish(const struct pmus *pmus);

#endif
