// SPDX-License-Identifier: GPL-2.0-only
/* perfvet report: saved results, merged and rendered again. */
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/paths.h"
#include "finding/merge.h"
#include "report/view.h"

static const struct flag flags[] = {
	{ "target", "T", "do not pass unless a result holds this target", 0, true },
	{ "patch", "N", "answer for one patch, by its number or its full commit", 0, false },
	{ "url", "URL", "where the HTML report will be, for patchwork", 0, false },
	{ 0 },
};

static struct result *load_all(struct arena *arena, const struct strv *paths, struct error *err)
{
	struct shard *shards = arena_array(arena, paths->n, sizeof(*shards));

	for (size_t i = 0; i < paths->n; i++) {
		shards[i].name = paths_result(arena, paths->at[i]);
		shards[i].result = result_load(arena, shards[i].name, err);
		if (!shards[i].result)
			return NULL;
	}
	return merge_results(arena, shards, paths->n, err);
}

/* 0 if @name is neither the number nor the commit of a patch. */
static unsigned int find_patch(const struct result *result, const char *name)
{
	uint64_t number;

	vec_each(patch, &result->patches)
		if (str_eq(patch->commit, name) ||
		    (str_to_u64(name, &number) && number == patch->number))
			return patch->number;
	return 0;
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct report_options options = { .url = args_get(args, "url") };
	struct strv targets = args_all(arena, args, "target");
	struct result *result = load_all(arena, &args->operands, err);
	const char *patch = args_get(args, "patch");

	if (!result)
		return COMMAND_FAILED;
	vec_each(target, &targets)
		merge_expect_target(result, *target);
	judge_settle(args, result);
	if (!patch)
		return judge_report(args, result, options, err);
	options.patch = find_patch(result, patch);
	if (!options.patch)
		return command_error(err, "there is no patch %s: %s has %s", patch,
				     args->operands.at[0],
				     counted(arena, result->patches.n, "patch"));
	return judge_report(args, view_narrow(view_new(arena, result), options.patch, NULL)->result,
			    options, err);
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
