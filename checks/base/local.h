/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Takes the paths of this machine out of text that may be sent or uploaded. Any absolute path
 * outside the system's folders is cut down to its last name. local_add() is for those that this
 * cannot find or would get wrong: relative ones, those with spaces, and kernel trees.
 */
#ifndef PERFVET_BASE_LOCAL_H
#define PERFVET_BASE_LOCAL_H

#include "base/arena.h"

enum local_kind {
	LOCAL_FILE, /* a file or folder; it, and what is in it, keep their last name */
	LOCAL_TREE, /* a kernel tree; it becomes ".", and what is in it becomes relative */
	LOCAL_PLACE, /* the working folder and the like; it becomes "." */
	LOCAL_TARGET, /* ARCH:PATH; a digest of the path keeps two ".config" apart */
};

/* Holds for the rest of the process. @path may be NULL. */
void local_add(enum local_kind kind, const char *path);
char *local_hide(struct arena *arena, const char *text);

#endif
