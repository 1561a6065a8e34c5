// SPDX-License-Identifier: GPL-2.0-only
/* The pmu stage: the PMU rules on a work tree, which read again only the files that changed. */
#include "stages/stage.h"

#include <string.h>

#include "stages/pmu/pmu.h"

struct pmu_reader {
	struct pmu_stage *rules; /* NULL while every result has come from the cache */
	size_t changes_seen;
};

static bool open_stage(struct stage_run *run, struct error *err)
{
	SCRATCH(scratch);
	const struct series_scope *scope = run->setup->scope;
	struct view base = scope_view(scope, 0);
	const char *header = view_read(scratch, &base, "include/linux/perf_event.h");

	/* A driver's helper, or the Kconfig entry that makes it a module, can be anywhere. */
	if (!pmu_has_user_rules() &&
	    (!scope->code || (!scope->perf && !(header && strstr(header, "event_init")))))
		return stage_skip(run, CAUSE_OUT_OF_SCOPE, "the series changes no PMU code");
	if (pmu_has_user_rules()) {
		hasher_strv(&run->inputs, &scope->touched);
		hasher_str(&run->inputs, base.overlay->digest.hex);
	}
	run->tool = "spatch";
	run->state = arena_make(run->setup->arena, struct pmu_reader);
	return pmu_hash(&run->inputs, err);
}

static bool measure(struct stage_run *run, const struct stage_input *input, struct result *result,
		    struct error *err)
{
	SCRATCH(scratch);
	struct workspace *workspace = input->workspace;
	struct pmu_reader *reader = run->state;
	bool first = !reader->rules;
	struct strv changed = { 0 };

	if (!workspace_sync(workspace, input->overlay, err))
		return false;
	while (reader->changes_seen < workspace->changes.n)
		strv_push(scratch, &changed, workspace->changes.at[reader->changes_seen++]);
	strv_sort(&changed);
	if (first) {
		reader->rules =
			pmu_open(workspace->arena, workspace->cache, workspace->tree->src, err);
		if (!reader->rules)
			return false;
		pmu_also_read(reader->rules, &run->setup->scope->touched);
		pmu_set_base(reader->rules, scope_view(run->setup->scope, 0));
	}
	pmu_start_from(reader->rules, input->earlier, input->changes);
	if (!pmu_measure(reader->rules, first ? NULL : &changed, result, err))
		return false;
	if (!result->coverage[CHECKED].n && !result->coverage[UNCHECKED].n)
		result_gap(result, CAUSE_OUT_OF_SCOPE,
			   (struct coverage){ "pmu", "the kernel", .why = "it holds no PMU code" });
	return true;
}

static char *fix(struct stage_run *run, const struct stage_input *input,
		 const struct findings *wanted, struct error *err)
{
	SCRATCH(scratch);
	const struct pmu_reader *reader = run->state;

	return measure(run, input, result_new(scratch), err) ?
		       pmu_fix(run->setup->arena, reader->rules, wanted, err) :
		       NULL;
}

const struct stage stage_pmu = {
	.name = "pmu",
	.scope = PER_SOURCE,
	.open = open_stage,
	.measure = measure,
	.fix = fix,
};
