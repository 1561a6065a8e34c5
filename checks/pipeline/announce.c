// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/announce.h"

#include "base/progress.h"

void announce(struct review *review, const struct result *blamed)
{
	SCRATCH(scratch);
	struct result *settled = result_new(scratch);

	vec_each(finding, &blamed->findings)
		result_add(settled, finding);
	vec_each(run, &review->runs)
		if (run->stage->excuse && !run->cause)
			run->stage->excuse(settled);
	if (review->options->waivers)
		waivers_apply(review->options->waivers, settled);
	vec_each(finding, &settled->findings) {
		const char *place = arena_printf(
			scratch, "%s%s", finding->file ? finding->file : "make",
			finding->line ? arena_printf(scratch, ":%u", finding->line) : "");
		const char *key = arena_printf(scratch, "%s %s", place, finding->rule);

		if (!finding_fails(finding) || map_has(&review->announced, key))
			continue;
		map_put(review->arena, &review->announced, key, NULL);
		progress_finding("found in patch %u: %s: %s [%s]", finding->introduced_by, place,
				 finding->message, finding->rule);
	}
}
