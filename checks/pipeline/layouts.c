// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/layouts.h"

#include "base/data.h"
#include "stages/layout/layout.h"

struct layouts {
	struct run *run;
	struct layout_stage *stage;
	struct digest inputs;
};

struct layouts *layouts_new(struct run *run, struct error *err)
{
	struct layouts *layouts = arena_make(run->arena, struct layouts);
	struct strv contracts = run->options->contracts;
	struct hasher hasher;

	if (!contracts.n) {
		const char *bundled = data_path(run->arena, "layouts", err);

		if (!bundled)
			return NULL;
		strv_push(run->arena, &contracts, bundled);
	}
	layouts->run = run;
	layouts->stage = layout_open(run->arena, run->cache, &run->source->id, &contracts,
				     &run->promised, err);
	hasher_init(&hasher, run->program.hex);
	if (!layouts->stage || !layout_hash(layouts->stage, &hasher, err))
		return NULL;
	layouts->inputs = hasher_finish(&hasher);
	return layouts;
}

bool layouts_step(struct layouts *layouts, struct tree *tree, unsigned int step,
		  const char *vmlinux, struct error *err)
{
	SCRATCH(scratch);
	struct run *run = layouts->run;
	struct sighting sighting;
	struct result *result;
	struct hasher hasher;
	struct digest key;

	kbuild_hash_state(tree->kbuild, &hasher,
			  vmlinux ? "layout of vmlinux" : "layout of probes");
	hasher_str(&hasher, layouts->inputs.hex);
	key = hasher_finish(&hasher);
	result = run_recall(scratch, run, &key);
	if (!result) {
		result = result_new(scratch);
		if (!kbuild_prepare(tree->kbuild, err) ||
		    !layout_measure(layouts->stage, tree->kbuild, vmlinux, &run->touched, result,
				    err))
			return false;
		if (!result->coverage[UNCHECKED].n)
			run_remember(run, &key, result);
	}

	if (!step) {
		tree->first_layout = result_new(run->arena);
		result_absorb(tree->first_layout, result);
	}
	if (step == run->tip)
		layout_compare(tree->first_layout, result);
	sighting = run_sighting(run, step, result, NULL);
	blame_step(tree->layout, &sighting);
	run_take_coverage(run, step, tree->first_layout, result);
	return true;
}
