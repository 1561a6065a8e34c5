// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/loop.h"

#include "base/progress.h"
#include "base/str.h"
#include "finding/identity.h"
#include "finding/merge.h"
#include "pipeline/announce.h"
#include "pipeline/header_users.h"
#include "pipeline/kernels.h"
#include "pipeline/source_stages.h"
#include "pipeline/trees.h"

bool loop_open(struct review *review, enum stage_scope scope, struct error *err)
{
	vec_each(run, &review->runs)
		if (run->stage->scope == scope && run->stage->open && !run->stage->open(run, err))
			return false;
	return true;
}

static bool make_plan(struct review *review, struct error *err)
{
	bool wanted = false;

	vec_each(run, &review->runs)
		wanted |= stage_runs(run, PER_FILE);
	if (wanted && !plan_make(&review->plan, err))
		return false;
	vec_each(note, &review->plan.notes)
		result_note(review->result, "%s", *note);
	return true;
}

static bool step_named(struct review *review, unsigned int step, struct error *err)
{
	if (step)
		progress("patch %u/%u: %s", step, review->scope.tip,
			 review->series.patches.at[step - 1].subject);
	else
		progress("base: %s", review->scope.source->description);
	for (size_t i = 0; i < review->plan.named; i++) {
		struct tree_state *state = review->trees.at[i];

		if (!step)
			tree_start(review, state);
		tree_step(review, state, step, PER_FILE);
		if (step == review->scope.tip && !kernels_link(review, state, err))
			return false;
		tree_step(review, state, step, PER_TARGET);
		tree_end_step(review, state, step);
	}
	return true;
}

/* A function that moves to a file of another tree is gone from one and new in the other. */
static void join_moves(struct result *result)
{
	size_t kept = 0;

	vec_each(old, &result->findings) {
		vec_each(now, &result->findings) {
			if (now->status != STATUS_NEW || old->status != STATUS_FIXED ||
			    old->fixed_by != now->introduced_by ||
			    str_eq(old->target, now->target) || str_eq(old->file, now->file) ||
			    !finding_same_code(old, now))
				continue;
			now->status = old->introduced_by ? STATUS_NEW : STATUS_EXISTING;
			now->introduced_by = old->introduced_by;
			now->hunk = old->hunk;
			now->hunk_line = old->hunk_line;
			old->status = STATUS_NONE;
		}
	}
	vec_each(finding, &result->findings)
		if (finding->status != STATUS_NONE)
			result->findings.at[kept++] = *finding;
	result->findings.n = kept;
}

/* A tree that the plan added says only what no earlier tree has said. */
static void collect_trees(struct review *review)
{
	vec_each(state, &review->trees) {
		SCRATCH(scratch);
		const struct build_tree *tree = (*state)->tree;
		struct strv added = { 0 };

		if (!(*state)->make.blame)
			continue;
		if (!tree->named)
			strv_push(scratch, &added, tree->target->name);
		merge_findings(review->result, tree_findings(scratch, review, *state), &added);
		vec_each(track, &(*state)->tracks)
			result_absorb_evidence(review->result, track->coverage);
	}
	join_moves(review->result);
}

static bool walk_trees(struct review *review, struct error *err)
{
	const struct build_plan *plan = &review->plan;

	for (size_t i = plan->named; i < plan->trees.n; i++)
		if (plan->trees.at[i]->files.entries.n)
			tree_walk_added(review, tree_state_of(review, plan->trees.at[i]));
	for (unsigned int step = 0; step <= review->scope.tip; step++)
		if (!step_named(review, step, err))
			return false;
	for (size_t i = 0; i < plan->named; i++)
		announce(review, tree_findings(review->arena, review, review->trees.at[i]));
	if (!header_users_check(review, err))
		return false;
	collect_trees(review);
	return true;
}

bool loop_run(struct review *review, struct error *err)
{
	struct worker *worker;

	if (!loop_open(review, PER_TARGET, err) || !loop_open(review, PER_SOURCE, err) ||
	    !loop_open(review, PER_KERNEL, err))
		return false;
	/* The second processes start before anything slow: to open a checker may run make. */
	kernels_start(review, false);
	worker = source_stages_start(review);
	if (!loop_open(review, PER_FILE, err) || !make_plan(review, err))
		return false;
	kernels_start(review, true);
	if (!walk_trees(review, err) || !source_stages_finish(review, worker, err))
		return false;
	vec_each(run, &review->runs)
		if (run->stage->excuse && !run->cause)
			run->stage->excuse(review->result);
	return kernels_run_stages(review, err);
}
