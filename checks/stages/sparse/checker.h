/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Proof that sparse works, and its known false positives.
 */
#ifndef PERFVET_STAGES_SPARSE_CHECKER_H
#define PERFVET_STAGES_SPARSE_CHECKER_H

#include "finding/result.h"
#include "kbuild/kbuild.h"

/*
 * Settles on a checker that finds a planted bug, and that the kbuild of @base accepts: $CHECK,
 * else the installed sparse, else the one that @setup_command has built.
 */
bool checker_choose(struct kbuild *base, const char *setup_command, struct error *err);

/*
 * A member that lacks __rcu or __percpu makes sparse complain of each correct use, as with
 * rcu_dereference(event->rb). Makes a note of a new complaint that the base has of that member.
 */
void checker_excuse(struct result *result);

#endif
