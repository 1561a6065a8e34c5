// SPDX-License-Identifier: GPL-2.0-only
/* perfvet mock: runs PMU drivers on mock devices, as the boot stage does for a series. */
#include "base/str.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/confine.h"
#include "pipeline/check.h"
#include "stages/boot/mock/tables.h"

static const struct flag flags[] = {
	{ "kernel", "SRC", "a folder, checkout or tarball; latest, or X.Y (default 6.12)", 0,
	  false },
	{ "series", "S", "apply this first, and compare with the base's drivers", 0, true },
	{ "device", "FILE", DEVICE_HELP, 0, true },
	{ "scenario", "NAME,...", "run only these scenarios", 0, true },
	{ "list", NULL, "list the scenarios, and run nothing", 0, false },
	{ "sandbox", NULL, SANDBOX_HELP, 0, false },
	{ "no-sandbox", NULL, NO_SANDBOX_HELP, 0, false },
	{ 0 },
};

static int list_scenarios(void)
{
	const struct scenario_row *scenario;

	for (size_t i = 0; (scenario = scenario_row_at(i)); i++)
		printf("%-11s %s\n", scenario->name, scenario->title);
	return 0;
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct check_options options = {
		.kernel = args_get(args, "kernel"),
		.series = args_all(arena, args, "series"),
		.drivers = args->operands,
		.devices = args_all(arena, args, "device"),
		.scenarios = args_list(arena, args, "scenario"),
		.out = args_get(args, "out"),
	};
	struct result *result;
	struct cache *cache;

	if (args_has(args, "list"))
		return list_scenarios();
	if (!options.drivers.n)
		return command_error(err, "name a driver's C file; see 'perfvet mock --help'");
	if (args_has(args, "scenario") && !options.scenarios.n)
		return command_error(err, "--scenario names none; see 'perfvet mock --list'");
	if (!options.series.n)
		strv_push(arena, &options.series, "none");
	strv_push(arena, &options.only, "boot");
	cache = confine_wish(args, &options.sandbox, err) ? judge_cache(arena, args, err) : NULL;
	result = cache ? check_run(arena, cache, &options, err) : NULL;
	if (!result)
		return COMMAND_FAILED;
	/* To run them was all that was asked for, so to have run none is no pass. */
	result->strict = !result->coverage[CHECKED].n;
	return judge_finish(args, result, err);
}

const struct command cmd_mock = {
	.name = "mock",
	.operands = "DRIVER.c...",
	.max_operands = SIZE_MAX,
	.summary = "run PMU drivers in QEMU, on mock devices",
	.flags = flags,
	.judges = true,
	.run = run,
};
