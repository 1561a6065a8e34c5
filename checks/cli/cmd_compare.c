// SPDX-License-Identifier: GPL-2.0-only
/* perfvet compare: what one version of a series fixed and added since another. */
#include "cli/commands.h"
#include "cli/paths.h"
#include "finding/public.h"
#include "report/comparison.h"

static const struct flag flags[] = {
	{ "format", "FORMAT", "text (default) or json", 0, false },
	{ 0 },
};

/* Results of the first release name a config of the user's by its path; later ones do not. */
static const struct result *load(struct arena *arena, const char *path, struct error *err)
{
	const struct result *result = result_load(arena, paths_result(arena, path), err);

	return result ? result_public(arena, result, err) : NULL;
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	const struct report_options options = { .colour = report_wants_colour(stdout) };
	const struct result *older = load(arena, args->operands.at[0], err);
	const struct result *newer = older ? load(arena, args->operands.at[1], err) : NULL;
	struct buf out = { .arena = arena };
	struct comparison comparison;
	bool json;

	if (!newer || !args_wants_json(args, &json, err))
		return COMMAND_FAILED;
	/* A finding of the user's own rule is fixed only if the newer run had that rule. */
	rules_restore(newer->sections);
	comparison = compare_results(arena, older, newer);
	if (json)
		comparison_json(&out, &comparison, newer);
	else
		comparison_text(&out, &comparison, newer, &options);
	fputs(buf_str(&out), stdout);
	return (int)comparison.verdict;
}

const struct command cmd_compare = {
	.name = "compare",
	.operands = "OLD NEW",
	.min_operands = 2,
	.max_operands = 2,
	.summary = "show what a series fixed and added between two results or --out folders",
	.flags = flags,
	.run = run,
};
