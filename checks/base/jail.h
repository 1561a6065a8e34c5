/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Confining a program to a list of paths, with no network and no privilege. A keeper
 * process stands between perfvet and the program, and leaves none of its children behind.
 */
#ifndef PERFVET_BASE_JAIL_H
#define PERFVET_BASE_JAIL_H

#include <sys/types.h>

#include "base/vec.h"

/* Best first. */
enum jail_method {
	JAIL_NAMESPACES, /* a root folder of its own: other paths do not exist */
	JAIL_LANDLOCK, /* needs no user namespace: other paths are "Permission denied" */
	JAIL_NONE,
};

struct jail {
	enum jail_method method;
	/* Absolute paths of files or folders. One that does not exist is left out. */
	struct strv readable, writable;
};

/* As fork(). The child must call jail_enter(). */
pid_t jail_fork(const struct jail *jail);
/*
 * Becomes the keeper, and returns in a confined child of it. The keeper exits as that child
 * does, or on SIGTERM. A failure is told on standard error, with exit status 127.
 */
void jail_enter(const struct jail *jail);

#endif
