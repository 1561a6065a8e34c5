// SPDX-License-Identifier: GPL-2.0-only
/* The layout stage: the contracts, from probes, or from the vmlinux where one was linked. */
#include "stages/stage.h"

#include "stages/layout/compare.h"
#include "stages/layout/layout.h"

static bool open_stage(struct stage_run *run, struct error *err)
{
	run->state = layout_open(run->setup->arena, run->setup, err);
	if (run->state && !layout_has_work(run->state))
		return stage_skip(run, CAUSE_OUT_OF_SCOPE,
				  "the series changes neither perf, a public header nor a struct");
	run->tool = "pahole";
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
	       layout_measure(run->state, input,
			      input->linked && has_types(input->kbuild) ? input->linked->vmlinux :
									  NULL,
			      result, err);
}

const struct stage stage_layout = {
	.name = "layout",
	.scope = PER_TARGET,
	.open = open_stage,
	.measure = measure,
	.compare = layout_compare,
};
