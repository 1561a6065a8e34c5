/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From the command line to a base kernel and the tree after each patch.
 */
#ifndef PERFVET_PIPELINE_LOAD_H
#define PERFVET_PIPELINE_LOAD_H

#include "pipeline/run.h"

/* The command that installs what this run's kernel needs. */
const char *load_setup_command(const struct run *run);
/* Fills in the series, the source and the steps, and what the manifests promise. */
bool load_series(struct run *run, struct error *err);
/* Whether every patch applied. If not, the result says why. */
bool load_applied(struct run *run);
/* Notes what the series touches, and drops the stages that it cannot concern. */
void load_scope(struct run *run);

#endif
