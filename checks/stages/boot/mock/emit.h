/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Turns what a driver's guests showed into findings and coverage.
 */
#ifndef PERFVET_STAGES_BOOT_MOCK_EMIT_H
#define PERFVET_STAGES_BOOT_MOCK_EMIT_H

#include "finding/result.h"
#include "stages/boot/mock/trials.h"

#define MOCK_TARGET "arm64:debug"

/* Of the whole driver, or with @part of a scenario, a check or an ID. */
void mock_emit_gap(struct result *result, const char *path, const char *part, enum cause cause,
		   const char *why);
/* @command runs this driver again, if a scenario is added to it. */
void mock_emit(struct result *result, const struct view *view, const struct driver_trials *driver,
	       const char *command);

#endif
