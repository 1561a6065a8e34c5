/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is particular to sparse: proof that it works, and its one known false alarm.
 */
#ifndef PERFVET_SPARSE_CHECKER_H
#define PERFVET_SPARSE_CHECKER_H

#include "finding/result.h"

/* Runs $CHECK on a planted fault. The error names the tool and the cure. */
bool checker_selftest(struct error *err);

/*
 * A member that lacks __rcu or __percpu makes sparse complain of each correct use. Turns a new
 * such complaint into a note where the base has the same one about the same member.
 */
void checker_excuse(struct result *result);

#endif
