/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs the Coccinelle rules after the walker, and adds what that has not reported.
 */
#ifndef PERFVET_STAGES_PMU_SMPL_PASS_H
#define PERFVET_STAGES_PMU_SMPL_PASS_H

#include "stages/pmu/ctx.h"
#include "stages/pmu/edit.h"
#include "stages/pmu/sources.h"
#include "tree/view.h"

struct smpl_pass;

/* Lives as long as the arena of @sources. */
struct smpl_pass *smpl_pass_new(struct sources *sources, struct error *err);
void smpl_pass_set_base(struct smpl_pass *pass, struct view base);

/*
 * Reads the files that the result of the @walker accounts for and, with the user's rules,
 * the files @touched too. What spatch does not get done is unchecked.
 */
void smpl_pass_run(struct smpl_pass *pass, const struct pmu_ctx *walker, const struct strv *touched,
		   struct result *result);
/* Applies the patch mode of each rule to the files in which the last run had a finding of it. */
bool smpl_pass_fix(struct arena *arena, const struct smpl_pass *pass, const struct findings *wanted,
		   struct rewrites *rewrites, struct error *err);

#endif
