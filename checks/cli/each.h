/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * "check --each": one review, one line and one --out folder for each series of a mailbox.
 */
#ifndef PERFVET_CLI_EACH_H
#define PERFVET_CLI_EACH_H

#include "cli/args.h"
#include "pipeline/check.h"

/* Returns what the command should. */
int each_run(struct arena *arena, const struct args *args, struct cache *cache,
	     const struct check_options *options, struct error *err);

#endif
