/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Proof that sparse works, and the known false alarms of sparse and the compiler.
 */
#ifndef PERFVET_STAGES_SPARSE_CHECKER_H
#define PERFVET_STAGES_SPARSE_CHECKER_H

#include "finding/result.h"

/* Runs $CHECK on a planted fault. The error names the tool and the cure. */
bool checker_selftest(struct error *err);

/*
 * A member that lacks __rcu or __percpu makes sparse complain of each correct use. Turns a new
 * such complaint into a note where the base has the same one about the same member. Does the
 * same for one more overridden initialiser in a file that has them.
 */
void checker_excuse(struct result *result);

#endif
