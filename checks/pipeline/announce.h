/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tells of a finding on standard error as soon as its blame is known, ahead of the report.
 */
#ifndef PERFVET_PIPELINE_ANNOUNCE_H
#define PERFVET_PIPELINE_ANNOUNCE_H

#include "pipeline/review.h"

/* For those of @blamed that fail the review, and have not been told. */
void announce(struct review *review, const struct result *blamed);

#endif
