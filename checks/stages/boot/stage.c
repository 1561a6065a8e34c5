// SPDX-License-Identifier: GPL-2.0-only
/* The boot stage: the scenarios on a linked kernel, and the changed drivers on mock devices. */
#include "stages/stage.h"

#include "stages/boot/boot.h"
#include "stages/boot/mock/runner.h"
#include "stages/boot/plan.h"

static bool open_stage(struct stage_run *run, struct error *err)
{
	vec_each(patch, &run->setup->series->patches) {
		if (!series_starts_manifest(run->setup->series, patch))
			continue;
		vec_each(name, &patch->manifest->fixes)
			if (!scenario_find(*name))
				return error_set(
					err,
					"%s: there is no scenario '%s'; see 'perfvet boot --list'",
					patch->manifest->path, *name);
	}
	return true;
}

static bool measure(struct stage_run *run, const struct stage_input *input, struct result *result,
		    struct error *err)
{
	const struct stage_setup *setup = run->setup;
	SCRATCH(scratch);
	struct boot_request request = {
		.target = kbuild_target(input->kbuild),
		.image = input->linked->image,
		.config = input->linked->config,
		.base = setup->scope->source->root,
		.base_id = setup->scope->source->id,
		.all = setup->boot_all,
		.fixes = setup->fixes,
		.required = setup->boot_required,
		.log_dir = input->log_dir,
		.sandbox = setup->sandbox,
	};

	if (input->scenario)
		strv_push(scratch, &request.only, input->scenario);
	return boot_run(setup->cache, &request, result, err);
}

const struct stage stage_boot = {
	.name = "boot",
	.scope = PER_KERNEL,
	.open = open_stage,
	.measure = measure,
	.drivers = &mock_runner,
};
