/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The part of the boot stage that runs PMU drivers on mock devices.
 */
#ifndef PERFVET_STAGES_BOOT_MOCK_RUNNER_H
#define PERFVET_STAGES_BOOT_MOCK_RUNNER_H

#include "stages/stage.h"

extern const struct driver_runner mock_runner;

#endif
