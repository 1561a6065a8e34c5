/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The pmu stage, at each step of a series. It is serial and needs no kbuild, so a second
 * process measures it while the other stages run, and leaves its answers in the cache.
 */
#ifndef PERFVET_PIPELINE_PMUS_H
#define PERFVET_PIPELINE_PMUS_H

#include "pipeline/run.h"

struct pmus;

/* Call it before any work tree is open: the second process must not inherit its lock. */
struct pmus *pmus_start(struct run *run, struct error *err);
/* Measures what the cache still lacks, and adds the findings to the run's result. */
bool pmus_finish(struct pmus *pmus, struct error *err);

#endif
