/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From the command line to a base kernel and the tree after each patch.
 */
#ifndef PERFVET_PIPELINE_LOAD_H
#define PERFVET_PIPELINE_LOAD_H

#include "pipeline/review.h"

/* Fills in the series, the source and the steps, and what the manifests promise. */
bool load_series(struct review *review, struct error *err);
/* Whether every patch applied. If not, the result says why. */
bool load_applied(struct review *review);

#endif
