/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The "run" section of the result: what was checked with what, and how to do it again.
 */
#ifndef PERFVET_PIPELINE_RECORD_H
#define PERFVET_PIPELINE_RECORD_H

#include "pipeline/review.h"

void record_run(struct review *review);
/* The start of a command that runs a driver as this review does. */
const char *record_mock_command(struct arena *arena, const struct review *review);

#endif
