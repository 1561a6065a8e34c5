// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/source_stages.h"

#include "base/proc.h"
#include "base/progress.h"
#include "pipeline/announce.h"
#include "pipeline/track.h"

static struct result *result_at(struct arena *arena, struct stage_run *run,
				struct workspace *workspace, unsigned int step, struct error *err)
{
	const struct series_scope *scope = run->setup->scope;
	struct stage_input input = { workspace, .overlay = scope_view(scope, step).overlay };
	struct result *result;

	if (step && run->stage->reads_patch)
		input.patch = &run->setup->series->patches.at[step - 1];
	result = track_measure(arena, run, &input, NULL);
	if (result || !err)
		return result;
	if (step) {
		input.earlier = result_at(arena, run, workspace, step - 1, NULL);
		input.changes = scope_changes(scope, step);
	}
	return track_measure(arena, run, &input, err);
}

/* Whatever goes wrong here goes wrong again in source_stages_finish(), which reports it. */
static void measure_ahead(void *context)
{
	struct review *review = context;
	SCRATCH(arena);
	struct workspace workspace = { arena, review->cache, review->scope.source,
				       .name = "source" };

	progress_set_aside();
	vec_each(run, &review->runs) {
		struct track track = track_new(review, run);
		bool lasting = stage_runs(run, PER_SOURCE);

		for (unsigned int step = 0; lasting && step <= review->scope.tip; step++) {
			SCRATCH(scratch);
			struct result *result =
				result_at(scratch, run, &workspace, step, &(struct error){ "" });

			lasting = result && track_is_lasting(result);
			track_step(review, &track, NULL, step, result);
		}
		if (lasting)
			announce(review, track_findings(arena, review, &track));
	}
}

struct worker *source_stages_start(struct review *review)
{
	SCRATCH(scratch);
	bool work = false, others = false;

	vec_each(run, &review->runs) {
		others |= stage_runs(run, PER_TARGET) || stage_runs(run, PER_FILE);
		work |= stage_runs(run, PER_SOURCE) &&
			!result_at(scratch, run, NULL, review->scope.tip, NULL);
	}
	return work && others && cache_works(review->cache) ?
		       proc_fork(review->arena, measure_ahead, review) :
		       NULL;
}

/* Only the stage can tell that a file outside perf, such as a driver's helper, matters to it. */
static bool concerns(const struct review *review, const struct result *blamed,
		     const struct result *coverage)
{
	vec_each(finding, &blamed->findings)
		if (finding->status != STATUS_EXISTING)
			return true;
	vec_each(entry, &coverage->coverage[CHECKED])
		if (strv_has(&review->scope.touched, entry->file))
			return true;
	return review->scope.perf || coverage->coverage[UNCHECKED].n;
}

static bool finish(struct review *review, struct stage_run *run, bool told, struct error *err)
{
	struct track track = track_new(review, run);
	const struct result *blamed;

	for (unsigned int step = 0; step <= review->scope.tip; step++) {
		SCRATCH(scratch);
		struct result *result = result_at(scratch, run, &review->steps_space, step, err);

		if (!result)
			return false;
		progress_tick("%s: patch %u/%u", run->stage->name, step, review->scope.tip);
		track_step(review, &track, NULL, step, result);
	}
	blamed = track_findings(review->arena, review, &track);
	if (!concerns(review, blamed, track.coverage))
		return stage_skip(run, CAUSE_OUT_OF_SCOPE,
				  "the series changes nothing that it reads");
	if (!told)
		announce(review, blamed);
	result_absorb(review->result, blamed);
	result_absorb_evidence(review->result, track.coverage);
	return true;
}

bool source_stages_finish(struct review *review, struct worker *worker, struct error *err)
{
	bool told = worker != NULL;

	vec_each(run, &review->runs) {
		if (!stage_runs(run, PER_SOURCE))
			continue;
		progress("running the %s rules", run->stage->name);
		proc_join(worker);
		worker = NULL;
		if (!finish(review, run, told, err))
			return false;
	}
	return true;
}

bool source_stages_fix(struct review *review, struct error *err)
{
	const struct stage_input input = {
		&review->steps_space,
		.overlay = scope_view(&review->scope, review->scope.tip).overlay
	};
	struct result *settled = result_new(review->arena);

	result_absorb(settled, review->result);
	waivers_apply(review->options->waivers, settled);
	vec_each(run, &review->runs) {
		struct findings wanted = { 0 };
		const char *patch;

		vec_each(finding, &settled->findings)
			if (finding_fails(finding) && rule_find(finding->rule) &&
			    str_eq(rule_find(finding->rule)->stage, run->stage->name))
				vec_push(review->arena, &wanted, *finding);
		if (!wanted.n || !run->stage->fix)
			continue;
		patch = run->stage->fix(run, &input, &wanted, err);
		if (!patch)
			return false;
		buf_puts(review->options->fix, patch);
	}
	return true;
}
