// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/trees.h"

#include "base/progress.h"
#include "kbuild/tool_findings.h"
#include "pipeline/announce.h"
#include "pipeline/track.h"

struct tree_state *tree_state_of(struct review *review, struct build_tree *tree)
{
	struct tree_state *state;

	vec_each(known, &review->trees)
		if ((*known)->tree == tree)
			return *known;
	state = arena_make(review->arena, struct tree_state);
	state->tree = tree;
	vec_push(review->arena, &review->trees, state);
	return state;
}

void tree_start(struct review *review, struct tree_state *state)
{
	state->tracks.n = 0;
	state->lost = false;
	state->make = track_new(review, NULL);
	vec_each(run, &review->runs)
		if (stage_runs(run, PER_FILE) ||
		    (stage_runs(run, PER_TARGET) && state->tree->named))
			vec_push(review->arena, &state->tracks, track_new(review, run));
	vec_each(track, &state->tracks)
		track->further = !state->tree->named && !state->tree->needed;
}

static void add_gap(const struct tree_state *state, struct track *track, enum cause cause,
		    unsigned int patch, const char *why)
{
	result_gap(track->coverage, cause,
		   (struct coverage){ track->run->stage->name, "the object tree", why,
				      state->tree->target->name, .patch = patch });
}

/* A patch is to blame only if make refuses the code, and takes the base. */
static void tree_failed(struct review *review, struct tree_state *state, struct track *track,
			unsigned int step, struct error *err)
{
	struct kbuild *base = plan_kbuild(&review->plan, state->tree->obj, 0);
	enum cause cause;

	if (kbuild_refusal(plan_kbuild(&review->plan, state->tree->obj, step)) &&
	    kbuild_prepare(base, err)) {
		add_gap(state, track, CAUSE_BUILD_FAILED, step, "make fails at this patch");
		return;
	}
	state->lost = true;
	cause = kbuild_refusal(base) ? CAUSE_BUILD_FAILED : CAUSE_TOOL_FAILED;
	vec_each(other, &state->tracks)
		add_gap(state, other, cause, 0, err->text);
}

static struct result *measure(struct arena *arena, struct review *review, struct tree_state *state,
			      struct track *track, unsigned int step)
{
	struct stage_input input = { .kbuild = plan_kbuild(&review->plan, state->tree->obj, step) };
	struct result *result = NULL;
	struct error err;

	if (track->run->stage->scope == PER_FILE) {
		vec_each(entry, &state->tree->files.entries)
			if (stage_takes(track->run, entry->value))
				vec_push(arena, &input.files, entry->value);
		if (!input.files.n)
			return result_new(arena);
	} else if (step == review->scope.tip && state->linked.vmlinux) {
		input.linked = &state->linked;
	}
	if (track->run->stage->compare) {
		input.base = step ? track->base : NULL;
		input.tip = step == review->scope.tip;
	}
	state->used = true;
	/* make may have refused this patch already, while the plan was made. */
	if (!kbuild_refusal(input.kbuild) || kbuild_configure(input.kbuild, &err))
		result = track_measure(arena, track->run, &input, &err);
	if (!result)
		tree_failed(review, state, track, step, &err);
	return result;
}

void tree_step(struct review *review, struct tree_state *state, unsigned int step,
	       enum stage_scope scope)
{
	vec_each(track, &state->tracks) {
		SCRATCH(scratch);

		if (track->run->stage->scope == scope)
			track_step(review, track, state->tree, step,
				   state->lost ? NULL :
						 measure(scratch, review, state, track, step));
	}
}

void tree_end_step(struct review *review, struct tree_state *state, unsigned int step)
{
	SCRATCH(scratch);
	struct kbuild *kbuild = plan_kbuild(&review->plan, state->tree->obj, step);
	struct tool_findings found = { result_new(scratch), .kbuild = kbuild };

	if (kbuild_refusal(kbuild))
		tool_make_failed(&found, kbuild_refusal(kbuild));
	track_step(review, &state->make, state->tree, step, state->lost ? NULL : found.result);
}

struct result *tree_findings(struct arena *arena, const struct review *review,
			     const struct tree_state *state)
{
	struct result *blamed = track_findings(arena, review, &state->make);

	vec_each(track, &state->tracks)
		result_absorb(blamed, track_findings(arena, review, track));
	return blamed;
}

/* Both sides of each patch that touches one of the tree's files. */
static bool is_claimed(const struct build_tree *tree, unsigned int step)
{
	vec_each(entry, &tree->files.entries) {
		const struct planned_file *planned = entry->value;

		if (planned->claimed[step] || planned->claimed[step + 1])
			return true;
	}
	return false;
}

static bool is_key_step(const struct review *review, const struct build_tree *tree,
			unsigned int step)
{
	return step == 0 || step == review->scope.tip || is_claimed(tree, step);
}

/* If so, and no patch claims the tree, the base has nothing to explain. */
static bool is_clean_at_tip(struct review *review, struct tree_state *state)
{
	bool clean = true;

	for (unsigned int step = 0; step < review->scope.tip; step++)
		clean &= !is_claimed(state->tree, step);
	tree_start(review, state);
	vec_each(track, &state->tracks) {
		SCRATCH(scratch);
		const struct result *result =
			clean ? measure(scratch, review, state, track, review->scope.tip) : NULL;

		clean = result && !result->findings.n && !result->coverage[UNCHECKED].n;
	}
	return clean;
}

static void walk_steps(struct review *review, struct tree_state *state, bool all)
{
	unsigned int first = !all && is_clean_at_tip(review, state) ? review->scope.tip : 0;

	tree_start(review, state);
	for (unsigned int step = 0; step <= review->scope.tip; step++) {
		if (step >= first && (all || is_key_step(review, state->tree, step))) {
			tree_step(review, state, step, PER_FILE);
			tree_end_step(review, state, step);
			continue;
		}
		vec_each(track, &state->tracks)
			track_step(review, track, state->tree, step, NULL);
		track_step(review, &state->make, state->tree, step, NULL);
	}
}

/*
 * Each header that a series changes costs a "make prepare" in every tree. So an added tree is
 * measured at its key steps, and at the others only to place a change that came between two.
 */
void tree_walk_added(struct review *review, struct tree_state *state)
{
	SCRATCH(scratch);
	const struct build_tree *tree = state->tree;
	const struct result *blamed;

	progress("%s: compiling%s", tree->target->name,
		 tree->needed ? " what the targets leave out" : "");
	walk_steps(review, state, false);
	blamed = tree_findings(scratch, review, state);
	vec_each(finding, &blamed->findings) {
		if ((finding->introduced_by &&
		     !is_key_step(review, tree, finding->introduced_by - 1)) ||
		    (finding->fixed_by && !is_key_step(review, tree, finding->fixed_by - 1))) {
			walk_steps(review, state, true);
			break;
		}
	}
	announce(review, tree_findings(scratch, review, state));
}
