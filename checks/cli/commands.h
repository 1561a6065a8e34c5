/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The commands. Each is defined in the cmd_*.c of its name.
 */
#ifndef PERFVET_CLI_COMMANDS_H
#define PERFVET_CLI_COMMANDS_H

#include "cli/args.h"

#define OPTIONAL __attribute__((weak))
extern const struct command cmd_check OPTIONAL, cmd_layout OPTIONAL, cmd_show OPTIONAL,
	cmd_diff OPTIONAL, cmd_pmu OPTIONAL, cmd_probe OPTIONAL, cmd_report OPTIONAL,
	cmd_compare OPTIONAL, cmd_explain OPTIONAL, cmd_doctor OPTIONAL, cmd_cache OPTIONAL,
	cmd_hooks OPTIONAL, cmd_boot OPTIONAL;

#endif
