/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Building a patch runs its Makefiles. Under bubblewrap they get no network, and
 * can write only where they are told.
 */
#ifndef PERFVET_KERNEL_SANDBOX_H
#define PERFVET_KERNEL_SANDBOX_H

#include "base/proc.h"

/* Fails, with the cause and the cure, if bubblewrap is missing or cannot work here. */
bool sandbox_check(struct error *err);
/* Rewrites @proc to run inside: all is read-only but the @writable folders and a private /tmp. */
void sandbox_wrap(struct arena *arena, struct proc *proc, const struct strv *writable);

#endif
