// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/pmus.h"

#include "pmu/pmu.h"

struct pmus {
	struct run *run;
	struct digest rules;
	struct pmu_stage *stage; /* NULL while every step has been cached */
	size_t changes_seen;
	struct blame *blame;
	struct result *first;
};

struct pmus *pmus_new(struct run *run, struct error *err)
{
	struct pmus *pmus = arena_make(run->arena, struct pmus);
	struct hasher hasher;

	hasher_init(&hasher, "pmu step");
	hasher_str(&hasher, run->program.hex);
	hasher_str(&hasher, run->source->id.hex);
	if (!pmu_hash(&hasher, err))
		return NULL;
	*pmus = (struct pmus){ .run = run,
			       .rules = hasher_finish(&hasher),
			       .blame = blame_new(run->arena),
			       .first = result_new(run->arena) };
	return pmus;
}

static bool measure(struct pmus *pmus, struct result *result, struct error *err)
{
	struct run *run = pmus->run;
	struct workspace *workspace = &run->steps_space;
	struct strv changed = { 0 };
	bool opened = pmus->stage != NULL;
	SCRATCH(scratch);

	if (!workspace_sync(workspace, err))
		return false;
	while (pmus->changes_seen < workspace->changes.n)
		strv_push(scratch, &changed, workspace->changes.at[pmus->changes_seen++]);
	strv_sort(&changed);
	if (!opened)
		pmus->stage = pmu_open(run->arena, run->cache, workspace->tree->src, err);
	return pmus->stage && pmu_measure(pmus->stage, opened ? &changed : NULL, result, err);
}

bool pmus_step(struct pmus *pmus, unsigned int step, struct error *err)
{
	SCRATCH(scratch);
	struct run *run = pmus->run;
	struct strv obscured = { 0 };
	struct sighting sighting;
	struct result *result;
	struct hasher hasher;
	struct digest key;

	hasher_init(&hasher, pmus->rules.hex);
	hasher_str(&hasher, run_view(run, step).overlay->digest.hex);
	key = hasher_finish(&hasher);
	result = run_recall(scratch, run, &key);
	if (!result) {
		result = result_new(scratch);
		if (!measure(pmus, result, err))
			return false;
		run_remember(run, &key, result);
	}

	sighting = run_sighting(run, step, result, &obscured);
	vec_each(entry, &result->coverage[UNCHECKED]) {
		if (entry->file)
			strv_push_unique(scratch, &obscured, entry->file);
		else if (!result->coverage[CHECKED].n)
			sighting.result = NULL;
	}
	blame_step(pmus->blame, &sighting);
	if (!step)
		result_absorb_evidence(pmus->first, result);
	run_take_coverage(run, step, pmus->first, result);
	return true;
}

void pmus_finish(const struct pmus *pmus)
{
	blame_finish(pmus->blame, pmus->run->promiser, pmus->run->result);
}
