// SPDX-License-Identifier: GPL-2.0-only
#include "report/comparison.h"

#include "report/formats.h"

void comparison_text(struct buf *out, const struct comparison *comparison,
		     const struct result *newer, const struct report_options *options)
{
	static const char *const titles[] = { "Fixed", "Now waived", "Still there",
					      "Not checked again", "Added" };
	struct arena *arena = out->arena;
	struct report_view *view = view_new(arena, newer);
	struct strv counts = { 0 };

	view->options = *options;
	for (enum fate fate = 0; fate < FATES; fate++) {
		size_t count = comparison->findings[fate].n;

		if (count)
			text_heading(out, view, titles[fate]);
		if (count || fate == FATE_FIXED || fate == FATE_ADDED)
			strv_pushf(arena, &counts, "%zu %s", count, fate_name(fate));
		vec_each(finding, &comparison->findings[fate]) {
			struct report_item item = { .finding = *finding };

			if (item.finding->target)
				strv_push(arena, &item.targets, item.finding->target);
			text_item(out, view, &item, fate != FATE_ADDED);
		}
	}
	text_heading(out, view, strv_join(arena, &counts, ", "));
	buf_printf(out, "The newer result: %s (%s)\n", verdict_name(view->verdict),
		   view_headline(view));
}

void comparison_json(struct buf *out, const struct comparison *comparison,
		     const struct result *newer)
{
	json_t *root = json_pack("{s:i, s:s, s:s}", "schema", RESULT_SCHEMA, "verdict",
				 verdict_name(comparison->verdict), "newer_verdict",
				 verdict_name(result_verdict(newer)));

	for (enum fate fate = 0; fate < FATES; fate++) {
		json_t *findings = json_array();

		vec_each(finding, &comparison->findings[fate])
			json_array_append_new(findings, finding_to_json(*finding));
		json_object_set_new(root, fate_name(fate), findings);
	}
	report_put_json(out, root);
}
