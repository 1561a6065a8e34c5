/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The C that kbuild compiles for the host and then runs, such as modpost. Private to kbuild/.
 */
#ifndef PERFVET_KBUILD_HOSTPROGS_H
#define PERFVET_KBUILD_HOSTPROGS_H

#include "base/map.h"
#include "tree/view.h"

/*
 * Adds to @files the sources of the host programs that @makefile names, and all that they
 * include on the architecture in arch/@arch, whatever #if says.
 */
void hostprogs_add(struct arena *arena, const struct view *view, const char *arch,
		   const char *makefile, struct map *files);

#endif
