// SPDX-License-Identifier: GPL-2.0-only
/* The boot stage: the scenarios on a linked kernel, and the changed drivers on mock devices. */
#include "stages/stage.h"

#include "stages/boot/boot.h"
#include "stages/boot/mock/runner.h"

static bool measure(struct stage_run *run, const struct stage_input *input, struct result *result,
		    struct error *err)
{
	const struct stage_setup *setup = run->setup;
	const struct boot_request request = {
		.target = kbuild_target(input->kbuild),
		.image = input->linked->image,
		.config = input->linked->config,
		.base = setup->scope->source->root,
		.base_id = setup->scope->source->id,
		.all = setup->boot_all,
		.required = setup->boot_required,
		.log_dir = input->log_dir,
		.sandbox = setup->sandbox,
	};

	return boot_run(setup->cache, &request, result, err);
}

const struct stage stage_boot = {
	.name = "boot",
	.scope = PER_KERNEL,
	.measure = measure,
	.drivers = &mock_runner,
};
