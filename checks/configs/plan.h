/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Decides which files the sparse and build stages check, and in which object trees.
 */
#ifndef PERFVET_CONFIGS_PLAN_H
#define PERFVET_CONFIGS_PLAN_H

#include "pipeline/run.h"

bool plan_units(struct run *run, struct error *err);
/* The C files of the base's perf folders, for @arch. */
struct strv plan_perf_files(struct arena *arena, const struct run *run, const struct arch *arch);

#endif
