// SPDX-License-Identifier: GPL-2.0-only
#include "report/text.h"

#include "report/prose.h"

/* A longer list is background, and waits for --verbose. */
#define SHORT_LIST 8

const char *text_paint(const struct text *text, enum ink ink, const char *words)
{
	static const char *const codes[] = { "1", "1;31", "1;33", "1;32", "1;36" };
	struct arena *arena = text->view->arena;

	words = str_printable(arena, words);
	if (!text->options->colour)
		return words;
	return arena_printf(arena, "\033[%sm%s\033[0m", codes[ink], words);
}

static void gap(const struct text *text)
{
	if (text->out->length)
		buf_putc(text->out, '\n');
}

void text_heading(const struct text *text, const char *title)
{
	gap(text);
	buf_printf(text->out, "%s\n", text_paint(text, INK_BOLD, title));
}

void text_item(const struct text *text, const struct item *item, bool briefly)
{
	static const enum ink inks[] = { INK_CYAN, INK_YELLOW, INK_RED };
	const struct finding *finding = item->finding;
	struct arena *arena = text->view->arena;
	const char *context = item_context(arena, item), *cure = finding_cure(finding);
	struct buf *out = text->out;

	buf_printf(out, "%s: %s: ", text_paint(text, INK_BOLD, finding_place(arena, finding)),
		   finding_kind(finding) == KIND_FIXED ?
			   text_paint(text, INK_GREEN, "fixed") :
			   text_paint(text, inks[finding->severity],
				      severity_name(finding->severity)));
	prose_line(out, "", "%s [%s]", finding->message, finding->rule);
	if (!briefly && finding->source)
		prose_block(out, arena_printf(arena, "%5u | ", finding->line), finding->source);
	if (context)
		prose_line(out, "\t", "%s", context);
	if (finding->waived)
		prose_wrap(out, "\twaived: ", "\t", TEXT_WIDTH, finding->waived);
	if (briefly)
		return;
	prose_block(out, "\t", finding->detail);
	if (cure)
		prose_wrap(out, "\tcure: ", "\t      ", TEXT_WIDTH, cure);
}

static void open_findings(const struct text *text)
{
	const struct view *view = text->view;
	const struct item *previous = NULL;

	vec_each(item, &view->items[KIND_OPEN]) {
		unsigned int number = item->finding->introduced_by;
		const struct result_patch *patch = view_patch(view, number);
		bool first = !previous || previous->finding->introduced_by != number;

		if (first && patch)
			text_heading(text, arena_printf(view->arena, "Patch %u/%zu: %s", number,
							view->result->patches.n, patch->subject));
		else if (first && view->review)
			text_heading(text, "With the whole series applied");
		else
			gap(text);
		text_item(text, item, false);
		previous = item;
	}
}

static void settled_findings(const struct text *text, enum kind kind, const char *title)
{
	if (text->view->items[kind].n)
		text_heading(text, title);
	vec_each(item, &text->view->items[kind])
		text_item(text, item, true);
}

static void coverage(const struct text *text, enum coverage_kind kind, const char *title,
		     size_t limit)
{
	const struct view *view = text->view;
	size_t count = view->result->coverage[kind].n;

	if (!count)
		return;
	if (text->options->verbose || count <= limit + 1)
		limit = count;
	text_heading(text, title);
	for (size_t i = 0; i < limit; i++)
		prose_block(text->out, "  ",
			    coverage_line(view->arena, &view->result->coverage[kind].at[i]));
	if (limit < count)
		buf_printf(text->out, "  and %zu more; --verbose lists them\n", count - limit);
}

static void remarks(const struct text *text)
{
	const struct view *view = text->view;
	struct strv notes = view_remarks(view);

	if (notes.n)
		gap(text);
	vec_each(note, &notes)
		prose_wrap(text->out, "note: ", "      ", TEXT_WIDTH, *note);
}

static void summary(const struct text *text)
{
	static const enum ink inks[] = { INK_GREEN, INK_RED, INK_YELLOW };
	const struct view *view = text->view;
	const char *base = json_get_str(json_object_get(view->run, "base"), "description");
	const char *checked = view_coverage(view, CHECKED);
	struct map facts = view_provenance(view);
	struct buf *out = text->out;

	gap(text);
	if (base)
		prose_line(out, "Series:  ", "%s on %s",
			   counted(view->arena, view->result->patches.n, "patch"), base);
	if (map_has(&facts, "config"))
		prose_wrap(out, "Targets: ", "         ", TEXT_WIDTH, map_get(&facts, "config"));
	prose_line(out, "Checked: ", "%s", checked ? checked : "nothing");
	buf_printf(out, "Verdict: %s (%s)\n",
		   text_paint(text, inks[view->verdict], verdict_name(view->verdict)),
		   view_headline(view));
}

void text_render(struct buf *out, const struct view *view, const struct report_options *options)
{
	const struct text text = { out, view, options };

	/* A terminal shows the end, so what needs doing comes after the background. */
	text_evidence(&text);
	if (options->verbose) {
		coverage(&text, CHECKED, "Checked", 0);
		settled_findings(&text, KIND_EXISTING, "Already in the base");
		settled_findings(&text, KIND_WAIVED, "Waived");
	}
	coverage(&text, NOT_APPLICABLE, "Not applicable",
		 view->result->strict ? view->result->coverage[NOT_APPLICABLE].n : SHORT_LIST);
	settled_findings(&text, KIND_FIXED, "Fixed by the series");
	open_findings(&text);
	coverage(&text, UNCHECKED, "Unchecked", view->result->coverage[UNCHECKED].n);
	remarks(&text);
	summary(&text);
}

void brief_render(struct buf *out, const struct view *view, const struct report_options *options)
{
	const struct result *result = view->result;

	(void)options;
	vec_each(item, &view->items[KIND_OPEN]) {
		const struct finding *finding = item->finding;

		prose_line(out, finding_fails(finding) ? "ERROR: " : "NOTE: ", "%s: %s [%s]",
			   finding_place(view->arena, finding), finding->message, finding->rule);
	}
	vec_each(gap, &result->coverage[UNCHECKED])
		prose_line(out, "ERROR: unchecked: ", "%s", coverage_line(view->arena, gap));
	if (result->strict)
		vec_each(gap, &result->coverage[NOT_APPLICABLE])
			prose_line(out, "ERROR: not applicable: ", "%s",
				   coverage_line(view->arena, gap));
}
