/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The commands. Each is defined in the cmd_*.c of its name.
 */
#ifndef PERFVET_CLI_COMMANDS_H
#define PERFVET_CLI_COMMANDS_H

#include "cli/args.h"

extern const struct command cmd_check, cmd_layout, cmd_show, cmd_diff, cmd_footprint, cmd_pmu,
	cmd_probe, cmd_report, cmd_compare, cmd_explain, cmd_doctor, cmd_cache, cmd_hooks, cmd_boot,
	cmd_mock, cmd_setup;

#endif
