/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The layout stage, on each named target at each step of a series.
 */
#ifndef PERFVET_PIPELINE_LAYOUTS_H
#define PERFVET_PIPELINE_LAYOUTS_H

#include "pipeline/run.h"

struct layouts;

struct layouts *layouts_new(struct run *run, struct error *err);
/* @vmlinux may be NULL. On failure see .failure of the tree's kbuild. */
bool layouts_step(struct layouts *layouts, struct tree *tree, unsigned int step,
		  const char *vmlinux, struct error *err);

#endif
