// SPDX-License-Identifier: GPL-2.0-only
/* perfvet boot: the boot stage alone, on a kernel that is already built. */
#include "base/fs.h"
#include "base/str.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/confine.h"
#include "stages/boot/boot.h"
#include "stages/boot/plan.h"
#include "tree/dotconfig.h"
#include "tree/source.h"

static int list_scenarios(void)
{
	const struct scenario *scenario;

	for (size_t i = 0; (scenario = scenario_at(i)); i++)
		printf("%-24s %-7s %s\n", scenario->name,
		       scenario->traits & STOCK ? "stock" : "series", scenario->title);
	return 0;
}

/* Beside the image, or at the top of the object tree that has it in arch/ARCH/boot. */
static const char *find_config(struct arena *arena, const char *image, struct error *err)
{
	static const char *const places[] = { ".config", "config", "../../../.config" };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const char *path = path_join(arena, path_dir(arena, image), places[i]);

		if (fs_is_file(path))
			return path;
	}
	return error_null(err, "there is no .config near %s; name it with --config", image);
}

static const struct target *target_of(struct arena *arena, const char *path, struct error *err)
{
	const char *text = dotconfig_read(arena, path, err);
	struct target *target = arena_make(arena, struct target);
	struct map config;

	if (!text)
		return NULL;
	config = dotconfig_parse(arena, text);
	if (!dotconfig_builtin(&config, "CONFIG_X86_64") &&
	    !dotconfig_builtin(&config, "CONFIG_ARM64"))
		return error_null(
			err,
			"%s is not the config of an x86_64 or arm64 kernel; no other is booted",
			path);
	target->name = dotconfig_builtin(&config, "CONFIG_ARM64") ? "arm64" : "x86_64";
	target->arch = arch_find(target->name);
	target->kind = CONFIG_FILE;
	target->config = path;
	return target;
}

static bool open_base(struct arena *arena, struct cache *cache, const char *spec,
		      struct boot_request *request, struct error *err)
{
	const struct source *source = source_open(arena, cache, spec, NULL, err);

	if (source) {
		request->base = source->root;
		request->base_id = source->id;
	}
	return source;
}

static bool read_request(struct arena *arena, const struct args *args, struct boot_request *request,
			 struct error *err)
{
	struct strv lists = args_all(arena, args, "scenario");

	if (!args->operands.n)
		return error_set(err, "name a kernel image; see 'perfvet boot --help'");
	request->image = args->operands.at[0];
	if (!fs_is_file(request->image))
		return error_set(err, "%s is not a file; name a bzImage or an arm64 Image",
				 request->image);
	request->series_too = args_has(args, "all");
	request->parallel = args_has(args, "parallel");
	request->only = str_split(arena, strv_join(arena, &lists, ","), ",");
	if (lists.n && !request->only.n)
		return error_set(err, "--scenario names none; see 'perfvet boot --list'");
	if (args_has(args, "out"))
		request->log_dir = path_join(arena, args_get(args, "out"), "logs");
	request->config = args_has(args, "config") ? args_get(args, "config") :
						     find_config(arena, request->image, err);
	request->target = request->config ? target_of(arena, request->config, err) : NULL;
	return request->target && args_number(args, "timeout", 1, 86400, &request->timeout, err);
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct result *result = result_new(arena);
	struct sandbox sandbox;
	struct boot_request request = { .required = true, .sandbox = &sandbox };
	const char *kernel = args_get(args, "kernel");
	enum sandbox_wish wish;
	struct cache *cache;

	if (args_has(args, "list"))
		return list_scenarios();
	if (!confine_wish(args, &wish, err) || !sandbox_open(arena, wish, &sandbox, err))
		return COMMAND_FAILED;
	if (sandbox.obstacle)
		result_note(result, "%s", sandbox_note(arena, &sandbox));
	cache = read_request(arena, args, &request, err) ? judge_cache(arena, args, err) : NULL;
	if (!cache || (kernel && !open_base(arena, cache, kernel, &request, err)) ||
	    !boot_run(cache, &request, result, err))
		return COMMAND_FAILED;
	/* Booting was all that was asked for, so to have run nothing is no pass. */
	result->strict = !result->coverage[CHECKED].n;
	return judge_finish(args, result, err);
}

static const struct flag flags[] = {
	{ "all", NULL, "run the scenarios for the bundled series too", 0, false },
	{ "scenario", "NAME,...", "run only these scenarios", 0, true },
	{ "list", NULL, "list the scenarios, and boot nothing", 0, false },
	{ "config", "FILE", "the kernel's .config (default: the one near IMAGE)", 0, false },
	{ "kernel", "SRC", "where to build perf from, if the host's cannot serve", 0, false },
	{ "parallel", NULL, "run the CPUs at once: truer races, but it needs an idle host", 0,
	  false },
	{ "sandbox", NULL, SANDBOX_HELP, 0, false },
	{ "no-sandbox", NULL, NO_SANDBOX_HELP, 0, false },
	{ "timeout", "SECONDS", "stop a guest that makes no progress for so long", 0, false },
	{ 0 },
};

const struct command cmd_boot = {
	.name = "boot",
	.operands = "IMAGE",
	.max_operands = 1,
	.summary = "boot a built kernel in QEMU, and run the scenarios on it",
	.flags = flags,
	.judges = true,
	.run = run,
};
