// SPDX-License-Identifier: GPL-2.0-only
/*
 * A range leaves its merges out, as a rebase would. That is right only if the other commits then
 * give the branch's own tree, and they do not if a merge resolved a conflict or changed code.
 */
#include "base/fs.h"
#include "series/apply.h"
#include "series/load.h"

/* Leaves @tree alone if a patch does not apply. */
static bool tree_after(const struct series *series, const char *base, struct digest *tree,
		       struct error *err)
{
	SCRATCH(scratch);
	const char *dir = fs_temp_dir(scratch, NULL, err);
	struct result *failures = result_new(scratch);
	struct steps steps;

	if (!dir || !series_apply(scratch, series, base, dir, &steps, failures, err))
		return false;
	if (!failures->findings.n)
		*tree = steps.steps.at[series->patches.n].overlay.digest;
	return true;
}

bool series_settle_merges(struct arena *arena, struct series *series, const char *base,
			  struct error *err)
{
	struct series commits = *series, *whole = series->whole;
	struct digest replayed = { "" }, real = { "" };

	if (!whole)
		return true;
	commits.patches.n = series->whole_count;
	if (!tree_after(&commits, base, &replayed, err) || !tree_after(whole, base, &real, err))
		return false;
	if (digest_eq(&replayed, &real)) {
		series_note(arena, series, "%s: left out its merge commits, as a rebase would",
			    series->patches.at[0].origin);
		return true;
	}
	series_note(arena, series,
		    "without its merges, the commits of %s do not give its tree, so it was checked "
		    "as one patch; rebase it to have each commit checked",
		    series->patches.at[0].origin);
	for (size_t i = series->whole_count; i < series->patches.n; i++)
		if (!series_add(arena, whole, &series->patches.at[i], err))
			return false;
	series->patches = whole->patches;
	return true;
}
