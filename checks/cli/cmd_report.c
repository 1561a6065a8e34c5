// SPDX-License-Identifier: GPL-2.0-only
#include "cli/commands.h"
#include "cli/judge.h"

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct result *result = result_load(arena, args->operands.at[0], err);

	return result ? judge_finish(args, result, err) : COMMAND_FAILED;
}

const struct command cmd_report = {
	.name = "report",
	.operands = "RESULT.json",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "render a saved result again",
	.judges = true,
	.run = run,
};
