/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parts of a jail; for jail*.c alone.
 */
#ifndef PERFVET_BASE_JAIL_PARTS_H
#define PERFVET_BASE_JAIL_PARTS_H

#include "base/jail.h"

/* Exits, saying that @what failed and why, unless @ok. */
void jail_must(bool ok, const char *what);

/* Moves a process that has namespaces of its own to a root with only the jail's paths. */
void jail_build_root(const struct jail *jail, uid_t uid, gid_t gid);

void jail_landlock(const struct jail *jail);
/* Answers one system call that the filter has put to the keeper. */
void jail_answer(const struct jail *jail, int listener, pid_t group);

/* Installs the seccomp filter. Under Landlock, returns what jail_answer() listens to. */
int jail_filter(enum jail_method method);

#endif
