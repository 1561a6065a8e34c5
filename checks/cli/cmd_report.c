// SPDX-License-Identifier: GPL-2.0-only
/* perfvet report: saved results, merged and rendered again. */
#include <limits.h>

#include "base/fs.h"
#include "cli/commands.h"
#include "cli/judge.h"
#include "finding/merge.h"
#include "report/view.h"

static const struct flag flags[] = {
	{ "target", "T", "do not pass unless a result holds this target", 0, true },
	{ "patch", "N", "answer for this patch alone", 0, false },
	{ "url", "URL", "where the HTML report will be, for patchwork", 0, false },
	{ 0 },
};

static struct result *load_all(struct arena *arena, const struct strv *paths, struct error *err)
{
	struct shard *shards = arena_array(arena, paths->n, sizeof(*shards));

	for (size_t i = 0; i < paths->n; i++) {
		const char *path = paths->at[i];

		shards[i].name = fs_is_dir(path) ? path_join(arena, path, "result.json") : path;
		shards[i].result = result_load(arena, shards[i].name, err);
		if (!shards[i].result)
			return NULL;
	}
	return merge_results(arena, shards, paths->n, err);
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct report_options options = { .url = args_get(args, "url") };
	struct strv targets = args_all(arena, args, "target");
	struct result *result = load_all(arena, &args->operands, err);
	const struct view *view;

	if (!result || !args_number(args, "patch", 1, UINT_MAX, &options.patch, err))
		return COMMAND_FAILED;
	vec_each(target, &targets)
		merge_expect_target(result, *target);
	judge_settle(args, result);
	if (!options.patch)
		return judge_report(args, result, options, err);
	view = view_new(arena, result);
	if (!view_patch(view, options.patch)) {
		error_set(err, "there is no patch %u: %s has %s", options.patch,
			  args->operands.at[0], counted(arena, result->patches.n, "patch"));
		return COMMAND_FAILED;
	}
	return judge_report(args, view_narrow(view, options.patch, NULL)->result, options, err);
}

const struct command cmd_report = {
	.name = "report",
	.operands = "RESULT.json...",
	.min_operands = 1,
	.max_operands = MAX_SHARDS,
	.summary = "merge saved results and render them again",
	.flags = flags,
	.judges = true,
	.run = run,
};
