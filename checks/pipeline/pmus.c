// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/pmus.h"

#include "base/progress.h"
#include "base/str.h"
#include "stages/pmu/pmu.h"

struct pmus {
	struct run *run;
	struct digest rules;
	struct worker *worker;
};

/* The rules, on one work tree. */
struct meter {
	const struct pmus *pmus;
	struct workspace *workspace;
	struct pmu_stage *stage; /* NULL while every step has been cached */
	size_t changes_seen;
};

static struct digest step_key(const struct pmus *pmus, unsigned int step)
{
	struct hasher hasher;

	hasher_init(&hasher, pmus->rules.hex);
	hasher_str(&hasher, run_view(pmus->run, step).overlay->digest.hex);
	return hasher_finish(&hasher);
}

static bool measure(struct meter *meter, struct result *result, struct error *err)
{
	struct workspace *workspace = meter->workspace;
	struct strv changed = { 0 };
	bool opened = meter->stage != NULL;
	SCRATCH(scratch);

	if (!workspace_sync(workspace, err))
		return false;
	while (meter->changes_seen < workspace->changes.n)
		strv_push(scratch, &changed, workspace->changes.at[meter->changes_seen++]);
	strv_sort(&changed);
	if (!opened)
		meter->stage =
			pmu_open(workspace->arena, workspace->cache, workspace->tree->src, err);
	return meter->stage && pmu_measure(meter->stage, opened ? &changed : NULL, result, err);
}

/* A function that spatch skips it will always skip. A whole file that it failed on, perhaps not. */
static bool is_lasting(const struct result *result)
{
	vec_each(entry, &result->coverage[UNCHECKED])
		if (!entry->file || str_eq(entry->what, entry->file))
			return false;
	return true;
}

static struct result *result_at(struct arena *arena, struct meter *meter, unsigned int step,
				struct error *err)
{
	const struct run *run = meter->pmus->run;
	struct digest key = step_key(meter->pmus, step);
	struct result *result = run_recall(arena, run, &key);

	if (result)
		return result;
	result = result_new(arena);
	meter->workspace->view = run_view(run, step);
	if (!measure(meter, result, err))
		return NULL;
	if (is_lasting(result))
		run_remember(run, &key, result);
	return result;
}

/* Whatever goes wrong here goes wrong again in pmus_finish(), which reports it. */
static void measure_ahead(void *context)
{
	const struct pmus *pmus = context;
	SCRATCH(arena);
	struct workspace workspace = { .arena = arena,
				       .cache = pmus->run->cache,
				       .name = "pmu",
				       .view = run_view(pmus->run, 0) };
	struct meter meter = { .pmus = pmus, .workspace = &workspace };

	progress_set_quiet(true);
	for (unsigned int step = 0; step <= pmus->run->tip; step++) {
		SCRATCH(scratch);
		struct error ignored;
		const struct result *result = result_at(scratch, &meter, step, &ignored);

		if (!result || !is_lasting(result))
			return;
	}
}

static bool worth_a_process(const struct pmus *pmus)
{
	const struct run *run = pmus->run;
	struct digest tip = step_key(pmus, run->tip);
	SCRATCH(scratch);

	if (!run->stages[STAGE_LAYOUT] && !run->stages[STAGE_SPARSE] && !run->stages[STAGE_BUILD])
		return false;
	return run_cache_works(run) && !cache_get(scratch, run->cache, &tip, NULL);
}

struct pmus *pmus_start(struct run *run, struct error *err)
{
	struct pmus *pmus = arena_make(run->arena, struct pmus);
	struct hasher hasher;

	hasher_init(&hasher, "pmu step");
	hasher_str(&hasher, run->program.hex);
	hasher_str(&hasher, run->source->id.hex);
	if (!pmu_hash(&hasher, err))
		return NULL;
	*pmus = (struct pmus){ .run = run, .rules = hasher_finish(&hasher) };
	if (worth_a_process(pmus))
		pmus->worker = proc_fork(run->arena, measure_ahead, pmus);
	return pmus;
}

static void blame_result(const struct run *run, struct blame *blame, unsigned int step,
			 const struct result *result)
{
	SCRATCH(scratch);
	struct strv obscured = { 0 };
	struct sighting sighting = run_sighting(run, step, result, &obscured);

	vec_each(entry, &result->coverage[UNCHECKED]) {
		if (entry->file)
			strv_push_unique(scratch, &obscured, entry->file);
		else if (!result->coverage[CHECKED].n)
			sighting.result = NULL;
	}
	blame_step(blame, &sighting);
}

bool pmus_finish(struct pmus *pmus, struct error *err)
{
	struct run *run = pmus->run;
	struct meter meter = { .pmus = pmus, .workspace = &run->steps_space };
	struct blame *blame = blame_new(run->arena);
	struct result *first = result_new(run->arena);

	progress("running the PMU rules");
	proc_join(pmus->worker);
	for (unsigned int step = 0; step <= run->tip; step++) {
		SCRATCH(scratch);
		const struct result *result = result_at(scratch, &meter, step, err);

		if (!result)
			return false;
		progress_tick("PMU rules: patch %u/%u", step, run->tip);
		blame_result(run, blame, step, result);
		if (!step)
			result_absorb_evidence(first, result);
		run_take_coverage(run, step, first, result);
	}
	blame_finish(blame, run->promiser, run->result);
	return true;
}
