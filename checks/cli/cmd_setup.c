// SPDX-License-Identifier: GPL-2.0-only
/* perfvet setup: install what a kernel needs and this machine lacks. */
#include "base/fs.h"
#include "cli/commands.h"
#include "cli/doctor/setup.h"

static const struct flag flags[] = {
	{ "kernel", "SRC", "as for check; by default this checkout, else 6.12", 0, false },
	{ "target", "T", "install this target's compiler too", 0, true },
	{ 0 },
};

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct strv targets = args_all(arena, args, "target");
	struct cache *cache = cache_open(arena, true, err);

	if (!cache || !fs_set_temp_parent(arena, cache_temp_dir(arena, cache, err)) ||
	    !setup_provide(arena, cache, args_get(args, "kernel"), &targets, err))
		return COMMAND_FAILED;
	return 0;
}

const struct command cmd_setup = {
	.name = "setup",
	.summary = "install what a kernel needs: packages, a newer sparse and a newer clang",
	.flags = flags,
	.run = run,
};
