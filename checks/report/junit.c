// SPDX-License-Identifier: GPL-2.0-only
/* JUnit XML: a suite for each stage, and a case for each finding and for each thing covered. */
#include "report/formats.h"
#include "report/markup.h"

enum ending { PASSED, FAILED, ERRED, SKIPPED, ENDINGS };

struct suite {
	const char *stage;
	struct buf cases;
	struct map names; /* how often each has been repeated */
	size_t counts[ENDINGS];
};

static void add_case(struct suite *suite, const char *name, enum ending ending, const char *message,
		     const char *body)
{
	static const char *const tags[] = { "system-out", "failure", "error", "skipped" };
	struct buf *out = &suite->cases;
	const char *unique = name;
	size_t *count = map_get(&suite->names, name);

	/* CI services show one case of each name. */
	while (count && map_has(&suite->names, unique))
		unique = arena_printf(out->arena, "%s (%zu)", name, ++*count + 1);
	map_put(out->arena, &suite->names, unique, arena_make(out->arena, size_t));
	suite->counts[ending]++;
	markup_add(out, "  <testcase classname=\"perfvet.%s\" name=\"%s\">", suite->stage, unique);
	if (ending != PASSED)
		markup_add(out, "<%s message=\"%s\">%s</%s>", tags[ending], message, body,
			   tags[ending]);
	else if (*body)
		markup_add(out, "<%s>%s</%s>", tags[ending], body, tags[ending]);
	buf_puts(out, "</testcase>\n");
}

static void add_finding(struct suite *suite, const struct report_view *view,
			const struct report_item *item)
{
	const struct finding *finding = item->finding;
	const struct result_patch *patch = view_patch(view, finding->introduced_by);
	struct buf body = { .arena = view->arena };
	enum ending ending = finding_fails(finding) ? FAILED : PASSED;

	text_item(&body, view, item, false);
	if (patch)
		buf_printf(&body, "\tfrom patch %u: %s\n", patch->number, patch->subject);
	add_case(suite,
		 arena_printf(view->arena, "%s: %s %s", finding->rule,
			      finding->file ? finding->file : "-",
			      finding->symbol ? finding->symbol : "-"),
		 finding->waived ? SKIPPED : ending, finding->message, buf_str(&body));
}

static void fill_suite(struct suite *suite, const struct report_view *view)
{
	static const enum finding_kind kinds[] = { KIND_OPEN, KIND_WAIVED };
	const enum ending endings[] = { PASSED, ERRED, view->result->strict ? ERRED : SKIPPED };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		vec_each(item, &view->items[kinds[i]])
			if (str_eq(finding_stage(item->finding), suite->stage))
				add_finding(suite, view, item);
	for (enum coverage_kind kind = 0; kind < COVERAGE_KINDS; kind++) {
		vec_each(entry, &view->result->coverage[kind]) {
			struct coverage named = *entry;

			named.why = NULL;
			if (str_eq(entry->stage, suite->stage))
				add_case(suite,
					 arena_printf(view->arena, "coverage of %s",
						      coverage_line(view->arena, &named)),
					 endings[kind], entry->why, entry->why ? entry->why : "");
		}
	}
}

static void add_counts(struct buf *out, const size_t *counts)
{
	buf_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
		   counts[PASSED] + counts[FAILED] + counts[ERRED] + counts[SKIPPED],
		   counts[FAILED], counts[ERRED], counts[SKIPPED]);
}

void junit_render(struct buf *out, const struct report_view *view)
{
	struct buf suites = { .arena = view->arena };
	size_t totals[ENDINGS] = { 0 };
	struct strv stages = { 0 };

	strv_append(view->arena, &stages, &view->stages);
	vec_each(entry, &view->result->coverage[NOT_APPLICABLE])
		strv_push_unique(view->arena, &stages, entry->stage);
	vec_each(stage, &stages) {
		struct suite suite = { .stage = *stage, .cases.arena = view->arena };

		fill_suite(&suite, view);
		markup_add(&suites, " <testsuite name=\"%s\"", *stage);
		add_counts(&suites, suite.counts);
		buf_printf(&suites, "%s </testsuite>\n", buf_str(&suite.cases));
		for (enum ending ending = 0; ending < ENDINGS; ending++)
			totals[ending] += suite.counts[ending];
	}
	buf_puts(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"perfvet\"");
	add_counts(out, totals);
	buf_printf(out, "%s</testsuites>\n", buf_str(&suites));
}
