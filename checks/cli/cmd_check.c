// SPDX-License-Identifier: GPL-2.0-only
#include "base/str.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/confine.h"
#include "cli/each.h"
#include "pipeline/check.h"

static const struct flag flags[] = {
	{ "kernel", "SRC", "a folder, checkout or tarball; latest, or X.Y (default 6.12)", 0,
	  false },
	{ "series", "S", "a patch, mbox, folder or git range; - for stdin; none", 0, true },
	{ "each", NULL, "review each series of a mailbox by itself", 0, false },
	{ "target", "T", "ARCH or ARCH:CONFIG; the default is x86_64", 0, true },
	{ "only", "STAGE,...", "of layout, pmu, sparse, build, style and boot", 0, true },
	{ "skip", "STAGE,...", "all but these; with boot skipped, no kernel is linked", 0, true },
	{ "contracts", "FILE_OR_DIR", "judge these instead of the bundled contracts", 0, true },
	{ "cocci", "FILE_OR_DIR", COCCI_HELP, 0, true },
	{ "device", "FILE", DEVICE_HELP, 0, true },
	{ "fix", NULL, "print a patch for the series' findings whose fix is mechanical", 0, false },
	{ "link", NULL, "link the kernel, even if the series does not call for it", 0, false },
	{ "boot", NULL, "link and boot it, likewise", 0, false },
	{ "sandbox", NULL, SANDBOX_HELP, 0, false },
	{ "no-sandbox", NULL, NO_SANDBOX_HELP, 0, false },
	{ 0 },
};

static bool read_stages(struct arena *arena, const struct args *args, const char *flag,
			struct strv *names, struct error *err)
{
	*names = args_list(arena, args, flag);
	return !args_has(args, flag) || names->n || error_set(err, "--%s names no stage", flag);
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct buf fix = { .arena = arena };
	struct check_options options = {
		.kernel = args_get(args, "kernel"),
		.series = args_all(arena, args, "series"),
		.targets = args_all(arena, args, "target"),
		.contracts = args_all(arena, args, "contracts"),
		.devices = args_all(arena, args, "device"),
		.link = args_has(args, "link"),
		.out = args_get(args, "out"),
		.fix = args_has(args, "fix") ? &fix : NULL,
		.waivers = judge_waivers(),
	};
	struct result *result;
	struct cache *cache;

	if (!read_stages(arena, args, "only", &options.only, err) ||
	    !read_stages(arena, args, "skip", &options.skip, err) ||
	    !confine_wish(args, &options.sandbox, err))
		return COMMAND_FAILED;
	options.boot = args_has(args, "boot") || strv_has(&options.only, "boot");
	cache = judge_cache(arena, args, err);
	if (cache && args_has(args, "each"))
		return each_run(arena, args, cache, &options, err);
	result = cache ? check_run(arena, cache, &options, err) : NULL;
	if (!result || !options.fix)
		return result ? judge_finish(args, result, err) : COMMAND_FAILED;
	judge_settle(args, result);
	return judge_print_fix(args, result, buf_str(&fix), err);
}

const struct command cmd_check = {
	.name = "check",
	.summary = "review a series: what did it break in perf, and which patch did it?",
	.flags = flags,
	.judges = true,
	.run = run,
};
