// SPDX-License-Identifier: GPL-2.0-only
/* The body of patchwork's "create a check" request, for each patch. */
#include "report/formats.h"

static json_t *check_of(const struct report_view *view, const struct result_patch *patch)
{
	/* What was not checked fails too: "warning" would read as a pass with remarks. */
	static const char *const states[] = { "success", "warning", "fail", "fail" };
	const struct report_view *part = view_narrow(view, patch->number, NULL);

	return json_pack("{s:I, s:o, s:o, s:o, s:s, s:s, s:s, s:o}", "patch",
			 (json_int_t)patch->number, "subject", json_text(patch->subject),
			 "message_id", json_text(patch->message_id), "commit",
			 json_text(patch->commit), "state", states[view_outcome(part)], "context",
			 "perfvet", "description", view_headline(part), "target_url",
			 json_text(view->options.url));
}

void patchwork_render(struct buf *out, const struct report_view *view)
{
	json_t *checks = json_array();

	vec_each(patch, &view->result->patches)
		if (!view->options.patch || view->options.patch == patch->number)
			json_array_append_new(checks, check_of(view, patch));
	report_put_json(out, checks);
}
