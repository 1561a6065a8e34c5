/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The paths on the line of a command that writes a result: those that reports must not show, and those that
 * clearing --out must not take away.
 */
#ifndef PERFVET_CLI_PATHS_H
#define PERFVET_CLI_PATHS_H

#include "cli/args.h"
#include "report/folder.h"

/* Tells base/local.h of them, and of the home, working and cache folders. */
void paths_mark_local(const struct args *args);
/* .dir is NULL without --out. */
struct out_folder paths_out_folder(struct arena *arena, const struct args *args);
/* @path, or the result in it if it is an --out folder. */
const char *paths_result(struct arena *arena, const char *path);

#endif
