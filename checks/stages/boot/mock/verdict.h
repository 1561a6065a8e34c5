/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Holds what the drivers did against what the base's did, and against the static rules.
 */
#ifndef PERFVET_STAGES_BOOT_MOCK_VERDICT_H
#define PERFVET_STAGES_BOOT_MOCK_VERDICT_H

#include "finding/result.h"

/* A gap that @base has too is no fault of the series. To stop probing is one. */
void mock_compare(const struct result *base, struct result *now);
/* Adds the findings of @blamed. One that a static rule has found too confirms that instead. */
void mock_merge(struct result *review, const struct result *blamed);

#endif
