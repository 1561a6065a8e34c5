// SPDX-License-Identifier: GPL-2.0-only
#include "base/fs.h"
#include "base/str.h"
#include "base/tree.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "stages/pmu/pmu.h"

/* A PATH is relative to the tree; failing that, to the working directory. */
static bool read_paths(struct arena *arena, const struct args *args, const char *tree,
		       struct strv *paths, struct error *err)
{
	bool whole = false;

	for (size_t i = 1; i < args->operands.n; i++) {
		const char *given = args->operands.at[i], *path = path_join(arena, tree, given);
		const char *real = path_real(arena, fs_exists(path) ? path : given, err);
		const char *below = real ? path_below(real, tree) : NULL;

		if (str_eq(real, tree))
			whole = true;
		else if (below)
			strv_push(arena, paths, below);
		else
			return error_set(err, "%s is not in %s: name a file or folder of that tree",
					 given, args->operands.at[0]);
	}
	paths->n = whole ? 0 : paths->n;
	return true;
}

/* The user's rules read each file that is named, and each below a folder that is. */
static bool read_named_files(struct arena *arena, struct pmu_stage *stage, const char *tree,
			     const struct strv *paths, struct error *err)
{
	struct strv files = { 0 };

	vec_each(path, paths) {
		const char *full = path_join(arena, tree, *path);
		struct tree_list below = { 0 };

		strv_push(arena, &files, *path);
		if (fs_is_dir(full) && !tree_scan(arena, full, NULL, &below, err))
			return false;
		vec_each(file, &below.files)
			strv_push(arena, &files, path_join(arena, *path, file->path));
	}
	pmu_also_read(stage, &files);
	return true;
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	const char *tree = path_real(arena, args->operands.at[0], err);
	struct result *result = result_new(arena);
	struct strv paths = { 0 };
	struct findings wanted = { 0 };
	struct pmu_stage *stage;
	struct cache *cache;
	const char *patch;

	if (!tree || !read_paths(arena, args, tree, &paths, err))
		return COMMAND_FAILED;
	cache = judge_cache(arena, args, err);
	stage = cache ? pmu_open(arena, cache, tree, err) : NULL;
	if (!stage)
		return COMMAND_FAILED;
	pmu_limit(stage, &paths);
	if (pmu_has_user_rules() && !read_named_files(arena, stage, tree, &paths, err))
		return COMMAND_FAILED;
	if (!pmu_measure(stage, NULL, result, err))
		return COMMAND_FAILED;
	if (!result->coverage[CHECKED].n && !result->coverage[UNCHECKED].n)
		result_gap(result, CAUSE_OUT_OF_SCOPE,
			   (struct coverage){ "pmu",
					      paths.n ? strv_join(arena, &paths, " ") :
							args->operands.at[0],
					      .why = "it holds no PMU code" });
	if (!args_has(args, "fix"))
		return judge_finish(args, result, err);
	judge_settle(args, result);
	vec_each(finding, &result->findings)
		if (!finding->waived)
			vec_push(arena, &wanted, *finding);
	patch = pmu_fix(arena, stage, &wanted, err);
	return patch ? judge_print_fix(args, result, patch, err) : COMMAND_FAILED;
}

static const struct flag flags[] = {
	{ "fix", NULL, "print a patch for the findings whose fix is mechanical", 0, false },
	{ "cocci", "FILE_OR_DIR", COCCI_HELP, 0, true },
	{ 0 },
};

const struct command cmd_pmu = {
	.name = "pmu",
	.operands = "TREE [PATH...]",
	.min_operands = 1,
	.max_operands = SIZE_MAX,
	.summary = "hold the PMU drivers of a source tree to the perf core's contract",
	.flags = flags,
	.judges = true,
	.run = run,
};
