/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Debian's other suites, through this machine's own mirror and apt settings. The package
 * list is a private one, so it needs no root and the system's sources stay as they are.
 */
#ifndef PERFVET_TREE_APT_H
#define PERFVET_TREE_APT_H

#include "base/proc.h"

struct apt {
	struct arena *arena;
	const char *dir; /* holds the list, and what is downloaded */
	struct strv unread; /* the suites that apt could not fetch, or refused */
};

/*
 * Fetches the list of @suites into the empty folder @apt->dir. @type is "deb" or "deb-src".
 * It is enough that one suite can be read.
 */
bool apt_update(struct apt *apt, const char *type, const struct strv *suites, struct error *err);
/* As proc_check(), for an apt-get or apt-cache command on that list. */
bool apt_run(const struct apt *apt, struct proc *proc, struct error *err);

#endif
