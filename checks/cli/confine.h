/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * --sandbox and --no-sandbox, for the commands that run what a patch has made.
 */
#ifndef PERFVET_CLI_CONFINE_H
#define PERFVET_CLI_CONFINE_H

#include "cli/args.h"
#include "kbuild/sandbox.h"

#define SANDBOX_HELP "stop, rather than run unconfined, where nothing can confine"
#define NO_SANDBOX_HELP "run make, the compilers and QEMU with your own rights"

bool confine_wish(const struct args *args, enum sandbox_wish *wish, struct error *err);

#endif
