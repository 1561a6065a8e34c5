/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The programs that perfvet runs: where they are, which package has them, and
 * what to key cached results by.
 */
#ifndef PERFVET_BASE_TOOL_H
#define PERFVET_BASE_TOOL_H

#include "base/digest.h"

/* Looks in $PATH unless @name has a slash. The error names the package to install. */
char *tool_find(struct arena *arena, const char *name, struct error *err);
/* The Debian package that has @name. */
const char *tool_package(struct arena *arena, const char *name);
/* ccache and its like, which run a compiler. */
bool tool_is_wrapper(const char *name);
/* Adds a field that changes when the tool is replaced or goes missing. Starts no process. */
void tool_hash(struct hasher *hasher, const char *name);
/* The first line of "@name --version", or NULL. */
const char *tool_version(struct arena *arena, const char *name);

#endif
