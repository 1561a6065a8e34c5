// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/track.h"

#include <string.h>

#include "base/fs.h"
#include "base/json.h"
#include "base/str.h"
#include "finding/identity.h"
#include "series/quote.h"

struct track track_new(const struct review *review, struct stage_run *run)
{
	return (struct track){ run, blame_new(review->arena), result_new(review->arena),
			       .coverage = result_new(review->arena) };
}

static struct digest result_key(const struct stage_run *run, const struct stage_input *input)
{
	struct hasher hasher = run->inputs;

	hasher_str(&hasher, run->setup->scope->source->id.hex);
	if (input->kbuild)
		kbuild_hash(input->kbuild, &hasher);
	else
		hasher_str(&hasher, input->overlay->digest.hex);
	if (input->patch) {
		hasher_str(&hasher, input->patch->author);
		hasher_str(&hasher, input->patch->subject);
		hasher_str(&hasher, input->patch->log);
		hasher_add(&hasher, input->patch->diff, input->patch->diff_size);
	}
	hasher_str(&hasher, input->linked ? "linked" : NULL);
	hasher_str(&hasher, input->tip ? "tip" : NULL);
	if (input->base) {
		SCRATCH(scratch);

		hasher_str(&hasher, json_key(scratch, input->base->sections));
	}
	vec_each(planned, &input->files) {
		hasher_str(&hasher, (*planned)->file);
		hasher_add(&hasher, &(*planned)->for_checker, sizeof(bool));
		if (run->stage->compiles)
			hasher_add(&hasher, &(*planned)->depth, sizeof((*planned)->depth));
	}
	return hasher_finish(&hasher);
}

bool track_is_lasting(const struct result *result)
{
	return !result_has_gap(result, CAUSE_TOOL_FAILED) &&
	       !result_has_gap(result, CAUSE_BUILD_FAILED);
}

struct result *track_measure(struct arena *arena, struct stage_run *run,
			     const struct stage_input *input, struct error *err)
{
	SCRATCH(scratch);
	struct digest key = result_key(run, input);
	json_t *saved = cache_get_json(scratch, run->setup->cache, &key);
	struct result *result =
		saved ? result_from_json(arena, saved, &(struct error){ "" }) : NULL;

	if (result || !err)
		return result;
	result = result_new(arena);
	if (!run->stage->measure(run, input, result, err))
		return NULL;
	if (track_is_lasting(result))
		cache_put_json(run->setup->cache, &key, json_keep(scratch, result_to_json(result)));
	return result;
}

/* Whether the series changes @file, or a private header that it may include. */
static bool is_affected(const struct series_scope *scope, const char *file)
{
	SCRATCH(scratch);
	struct view tip = scope_view(scope, scope->tip);
	const char *text = view_read(scratch, &tip, file);

	vec_each(path, &scope->touched) {
		if (str_eq(*path, file))
			return true;
		if (scope_kind(scope, *path) == PATH_HEADER && !path_is_public_header(*path) &&
		    (path_below(file, path_dir(scratch, *path)) ||
		     (text && strstr(text, path_base(*path)))))
			return true;
	}
	return false;
}

/* A further form of a file that the base cannot build in that form either hides nothing. */
static bool is_inherited(const struct review *review, const struct track *track,
			 const struct coverage *gap)
{
	if (!gap->file || !cause_is_in_source(gap->cause))
		return false;
	vec_each(old, &track->base->coverage[UNCHECKED])
		if (old->cause == gap->cause && str_eq(old->what, gap->what))
			return track->further || !is_affected(&review->scope, gap->file);
	return false;
}

/*
 * Before the tip, a gap can hide only what a later patch fixes, which fails nothing. But a tool's
 * failure may misplace the blame, and a patch to a file that does not compile was not checked.
 */
static void take_gap(const struct review *review, struct track *track, unsigned int step,
		     struct coverage gap)
{
	if (step == review->scope.tip || gap.cause == CAUSE_TOOL_FAILED) {
		if (is_inherited(review, track, &gap))
			result_gap(track->coverage, CAUSE_AS_IN_BASE, gap);
		else
			result_cover(track->coverage, UNCHECKED, &gap);
	} else if (gap.cause == CAUSE_BUILD_FAILED && !is_inherited(review, track, &gap) &&
		   changes_touch(scope_changes(&review->scope, step), gap.file)) {
		gap.patch = step;
		result_gap(track->coverage, gap.cause, gap);
	}
}

/* A header, or an #if block, is checked where the file through which the plan reaches it is. */
static void take_plan_entries(const struct review *review, struct track *track,
			      const struct build_tree *tree, unsigned int step,
			      const struct result *result)
{
	vec_each(entry, &review->plan.entries) {
		if (entry->tree != tree || entry->step != step || entry->cause)
			continue;
		vec_each(checked, &result->coverage[CHECKED])
			if (str_eq(checked->what, entry->host->file))
				result_checked(track->coverage,
					       (struct coverage){ checked->stage, entry->what,
								  .target = checked->target,
								  .file = entry->file });
	}
}

static void take_coverage(const struct review *review, struct track *track,
			  const struct build_tree *tree, unsigned int step,
			  const struct result *result)
{
	struct result rest = *result;

	vec_each(gap, &result->coverage[UNCHECKED])
		take_gap(review, track, step, *gap);
	rest.coverage[UNCHECKED].n = 0;
	if (track->run && track->run->stage->scope == PER_FILE) {
		take_plan_entries(review, track, tree, step, result);
		/* What this config leaves out, the plan has placed in another or accounted for. */
		rest.coverage[NOT_APPLICABLE].n = 0;
	}
	if (step == review->scope.tip)
		result_absorb_evidence(track->coverage, &rest);
}

void track_step(const struct review *review, struct track *track, const struct build_tree *tree,
		unsigned int step, struct result *result)
{
	const struct changes *changes = scope_changes(&review->scope, step);

	if (result) {
		if (!step)
			result_absorb(track->base, result);
		if (step == review->scope.tip && track->run && track->run->stage->compare)
			track->run->stage->compare(track->base, result);
		vec_each(finding, &result->findings)
			if (changes_touch(changes, finding->file))
				quote_hunk(result->arena, &review->series.patches.at[step - 1],
					   changes, finding);
		take_coverage(review, track, tree, step, result);
	}
	blame_step(track->blame, step, changes, result);
}

struct result *track_findings(struct arena *arena, const struct review *review,
			      const struct track *track)
{
	struct result *blamed = result_new(arena);

	blame_finish(track->blame, review->manifest_patch, blamed);
	return blamed;
}
