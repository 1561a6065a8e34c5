/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The "run" section of the result: what was checked with what, and how to do it again.
 */
#ifndef PERFVET_PIPELINE_RECORD_H
#define PERFVET_PIPELINE_RECORD_H

#include "pipeline/review.h"

void record_run(struct review *review);

#endif
