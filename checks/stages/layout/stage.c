// SPDX-License-Identifier: GPL-2.0-only
/* The layout stage: the contracts, from probes, or from the vmlinux where one was linked. */
#include "stages/stage.h"

#include "base/data.h"
#include "stages/layout/layout.h"

static bool open_stage(struct stage_run *run, struct error *err)
{
	const struct stage_setup *setup = run->setup;
	struct strv contracts = setup->contracts;

	if (!contracts.n && !setup->scope->perf && !setup->scope->headers)
		return stage_skip(run, CAUSE_OUT_OF_SCOPE,
				  "the series changes neither perf nor a public header");
	if (!contracts.n)
		strv_push(setup->arena, &contracts, data_path(setup->arena, "layouts", err));
	if (!contracts.at[0])
		return false;
	run->tool = "pahole";
	run->state = layout_open(setup->arena, setup->cache, &setup->scope->source->id, &contracts,
				 &setup->promised, err);
	return run->state && layout_hash(run->state, &run->inputs, err);
}

static bool has_types(const struct kbuild *kbuild)
{
	return kbuild_config(kbuild, "CONFIG_DEBUG_INFO") &&
	       !kbuild_config(kbuild, "CONFIG_DEBUG_INFO_REDUCED") &&
	       !kbuild_config(kbuild, "CONFIG_DEBUG_INFO_SPLIT") &&
	       !kbuild_config(kbuild, "CONFIG_DEBUG_INFO_COMPRESSED_ZSTD");
}

static bool measure(struct stage_run *run, const struct stage_input *input, struct result *result,
		    struct error *err)
{
	return kbuild_prepare(input->kbuild, err) &&
	       layout_measure(run->state, input->kbuild,
			      input->linked && has_types(input->kbuild) ? input->linked->vmlinux :
									  NULL,
			      &run->setup->scope->touched, result, err);
}

const struct stage stage_layout = {
	.name = "layout",
	.scope = PER_TARGET,
	.open = open_stage,
	.measure = measure,
	.compare = layout_compare,
};
