// SPDX-License-Identifier: GPL-2.0-only
/* perfvet probe: the errno contract against the running kernel's PMUs. */
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "stages/boot/errno_probe.h"

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct result *result = result_new(arena);

	errno_probe_run((struct pmu_probe){ .sysfs = PROBE_SYSFS, .try_event = probe_try_event },
			result);
	return judge_finish(args, result, err);
}

const struct command cmd_probe = {
	.name = "probe",
	.operands = "",
	.summary = "try the errno contract on the running kernel's PMUs",
	.judges = true,
	.run = run,
};
