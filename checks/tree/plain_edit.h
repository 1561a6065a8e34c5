/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The edits that every new driver brings, told by their text. Each is so narrow that it
 * cannot have the effects for which perfvet would otherwise start afresh.
 */
#ifndef PERFVET_TREE_PLAIN_EDIT_H
#define PERFVET_TREE_PLAIN_EDIT_H

#include "base/vec.h"

/*
 * Whether @new is the header @old with more enumerators, such as a state in cpuhotplug.h, and
 * nothing else. Adds them to @names, which may be NULL. Either text may be NULL.
 */
bool edit_adds_enumerators(struct arena *arena, const char *old, const char *new,
			   struct strv *names);

/*
 * Whether two forms of the Makefile or Kconfig file @path differ only in lines that can run
 * nothing: lists of objects; entries with no macro, string value or "source".
 */
bool edit_runs_nothing(const char *path, const char *old, const char *new);

#endif
