// SPDX-License-Identifier: GPL-2.0-only
#include "cli/paths.h"

#include <stdlib.h>
#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/local.h"
#include "cli/commands.h"
#include "kbuild/target.h"
#include "report/report.h"
#include "tree/source.h"

const char *paths_result(struct arena *arena, const char *path)
{
	return fs_is_dir(path) ? path_join(arena, path, REPORT_RESULT_FILE) : path;
}

static struct strv list_inputs(struct arena *arena, const struct args *args)
{
	struct strv inputs = { 0 };

	vec_each(flag, &args->flags) {
		if (str_eq(flag->name, "target") && strchr(flag->value, ':'))
			strv_push(arena, &inputs, strchr(flag->value, ':') + 1);
		if (str_is_any(flag->name, "series", "contracts", "waivers", "config", "kernel",
			       "cocci"))
			strv_push(arena, &inputs, flag->value);
	}
	/* Those of "pmu" are a kernel tree, and paths in it. */
	for (size_t i = 0; i < args->operands.n && args->command != &cmd_pmu; i++)
		strv_push(arena, &inputs, paths_result(arena, args->operands.at[i]));
	return inputs;
}

void paths_mark_local(const struct args *args)
{
	static const char *const places[] = { "HOME", "TMPDIR", "PERFVET_CACHE", "XDG_CACHE_HOME" };
	SCRATCH(scratch);
	const char *tree =
		args->command == &cmd_pmu ? args->operands.at[0] : args_get(args, "kernel");
	struct strv inputs = list_inputs(scratch, args),
		    targets = args_all(scratch, args, "target");

	if (tree && fs_is_dir(tree))
		local_add(LOCAL_TREE, tree);
	local_add(LOCAL_TREE, source_checkout(scratch, tree ? tree : "."));
	vec_each(target, &targets)
		local_add(LOCAL_TARGET, *target);
	local_add(LOCAL_PLACE, ".");
	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		local_add(LOCAL_PLACE, getenv(places[i]));
	local_add(LOCAL_PLACE, data_path(scratch, ".", NULL));
	local_add(LOCAL_PLACE, args_get(args, "out"));
	/* What does not exist is a git range, such as origin/main..topic. */
	vec_each(input, &inputs)
		if (fs_exists(*input))
			local_add(LOCAL_FILE, *input);
}

/* As out_dir() in pipeline/kernels.c names them. */
static void add_kernel_folders(struct arena *arena, const struct args *args, struct strv *folders)
{
	struct strv targets = args_all(arena, args, "target");

	if (!targets.n)
		strv_push(arena, &targets, "x86_64");
	vec_each(target, &targets) {
		const char *arch = arena_strndup(arena, *target, strcspn(*target, ":")),
			   *name = arch;

		for (unsigned int number = 2; strv_has(folders, name); number++)
			name = arena_printf(arena, "%s-%u", arch, number);
		if (arch_find(arch))
			strv_push(arena, folders, name);
	}
}

struct out_folder paths_out_folder(struct arena *arena, const struct args *args)
{
	struct out_folder folder = { .dir = args_get(args, "out"),
				     .inputs = list_inputs(arena, args),
				     .reads_result = args->command == &cmd_report };

	if (args->command == &cmd_check)
		add_kernel_folders(arena, args, &folder.subfolders);
	if (args->command == &cmd_boot)
		strv_push(arena, &folder.subfolders, "logs");
	return folder;
}
