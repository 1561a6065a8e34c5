/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Decides which files the sparse and build stages check, and in which object trees.
 */
#ifndef PERFVET_PIPELINE_PLAN_H
#define PERFVET_PIPELINE_PLAN_H

#include "pipeline/run.h"

bool plan_units(struct run *run, struct error *err);

#endif
