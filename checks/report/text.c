// SPDX-License-Identifier: GPL-2.0-only
/*
 * The report for a terminal or a log: the findings, as "file:line:" lines that editors jump to,
 * and last the verdict. The background of a review waits for --verbose.
 */
#include "report/formats.h"
#include "report/prose.h"
#include "report/text.h"

const char *text_paint(const struct report_view *view, enum ink ink, const char *words)
{
	static const char *const codes[] = { "1", "1;31", "1;33", "1;32", "1;36" };
	struct arena *arena = view->arena;

	words = str_printable(arena, words);
	if (!view->options.colour)
		return words;
	return arena_printf(arena, "\033[%sm%s\033[0m", codes[ink], words);
}

static void blank_line(struct buf *out)
{
	if (out->length)
		buf_putc(out, '\n');
}

void text_heading(struct buf *out, const struct report_view *view, const char *title)
{
	blank_line(out);
	buf_printf(out, "%s\n", text_paint(view, INK_BOLD, title));
}

void text_item(struct buf *out, const struct report_view *view, const struct report_item *item,
	       bool briefly)
{
	static const enum ink inks[] = { INK_CYAN, INK_YELLOW, INK_RED };
	const struct finding *finding = item->finding;
	struct arena *arena = view->arena;
	const char *context = item_context(arena, item), *fix = finding_cure(finding);

	buf_printf(out, "%s: %s: ", text_paint(view, INK_BOLD, finding_place(arena, finding)),
		   finding_kind(finding) == KIND_FIXED ?
			   text_paint(view, INK_GREEN, "fixed") :
			   text_paint(view, inks[finding->severity],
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
	if (fix)
		prose_wrap(out, "\tfix: ", "\t     ", TEXT_WIDTH, fix);
}

static void open_findings(struct buf *out, const struct report_view *view)
{
	const struct report_item *previous = NULL;

	vec_each(item, &view->items[KIND_OPEN]) {
		unsigned int number = item->finding->introduced_by;
		const struct result_patch *patch = view_patch(view, number);
		bool first = !previous || previous->finding->introduced_by != number;

		if (first && patch)
			text_heading(out, view,
				     arena_printf(view->arena, "Patch %u/%zu: %s", number,
						  view->result->patches.n, patch->subject));
		else if (first && view->review && view->result->patches.n)
			text_heading(out, view, "With the whole series applied");
		else
			blank_line(out);
		text_item(out, view, item, false);
		previous = item;
	}
}

static void settled_findings(struct buf *out, const struct report_view *view,
			     enum finding_kind kind, const char *title)
{
	if (view->items[kind].n)
		text_heading(out, view, title);
	vec_each(item, &view->items[kind])
		text_item(out, view, item, true);
}

static void coverage(struct buf *out, const struct report_view *view, enum coverage_kind kind,
		     const char *title)
{
	struct strv lines = coverage_lines(view, kind);

	if (lines.n)
		text_heading(out, view, title);
	vec_each(line, &lines)
		prose_block(out, "  ", *line);
}

static void set_aside(struct buf *out, const struct report_view *view)
{
	const json_t *entry;
	size_t i;

	json_array_foreach(view_section(view, "set_aside"), i, entry) {
		if (!i)
			text_heading(out, view, "Set aside");
		prose_line(out, "  ", "%s: %s", field(entry, "what"), field(entry, "why"));
	}
}

/* What --verbose would add, or NULL. */
static const char *unlisted(const struct report_view *view)
{
	size_t aside = json_array_size(view_section(view, "set_aside"));
	size_t idle = view->result->strict ? 0 : coverage_lines(view, NOT_APPLICABLE).n;
	struct strv parts = { 0 };

	if (aside)
		strv_pushf(view->arena, &parts, "%zu of the input's mails and files", aside);
	if (idle)
		strv_pushf(view->arena, &parts, "%zu not applicable", idle);
	return parts.n ? strv_join(view->arena, &parts, "; ") : NULL;
}

static void remarks(struct buf *out, const struct report_view *view)
{
	struct strv notes = view_remarks(view);

	if (notes.n)
		blank_line(out);
	vec_each(note, &notes)
		prose_wrap(out, "note: ", "      ", TEXT_WIDTH, *note);
}

static void summary(struct buf *out, const struct report_view *view)
{
	static const enum ink inks[] = { INK_GREEN, INK_RED, INK_YELLOW };
	const char *base = json_get_str(json_object_get(view->run, "base"), "description");
	const char *checked = view_coverage(view, CHECKED);
	struct map facts = view_provenance(view);

	blank_line(out);
	if (base)
		prose_line(out, "Series:  ", "%s on %s",
			   counted(view->arena, view->result->patches.n, "patch"), base);
	if (map_has(&facts, "config"))
		prose_wrap(out, "Targets: ", "         ", TEXT_WIDTH, map_get(&facts, "config"));
	prose_line(out, "Checked: ", "%s", checked ? checked : "nothing");
	if (view->review && !view->options.verbose && unlisted(view))
		prose_line(out, "Skipped: ", "%s (-v says why)", unlisted(view));
	buf_printf(out, "Verdict: %s (%s)\n",
		   text_paint(view, inks[view->verdict], verdict_name(view->verdict)),
		   view_headline(view));
}

void text_render(struct buf *out, const struct report_view *view)
{
	bool verbose = view->options.verbose;

	open_findings(out, view);
	coverage(out, view, UNCHECKED, "Unchecked");
	if (verbose || view->result->strict || !view->review)
		coverage(out, view, NOT_APPLICABLE, "Not applicable");
	settled_findings(out, view, KIND_FIXED, "Fixed by the series");
	text_tables(out, view);
	if (verbose) {
		coverage(out, view, CHECKED, "Checked");
		settled_findings(out, view, KIND_EXISTING, "Already in the base");
		settled_findings(out, view, KIND_WAIVED, "Waived");
		set_aside(out, view);
	}
	remarks(out, view);
	summary(out, view);
}

void brief_render(struct buf *out, const struct report_view *view)
{
	struct strv unchecked = coverage_lines(view, UNCHECKED);
	struct strv idle = coverage_lines(view, NOT_APPLICABLE);

	vec_each(item, &view->items[KIND_OPEN]) {
		const struct finding *finding = item->finding;

		prose_line(out, finding_fails(finding) ? "ERROR: " : "NOTE: ", "%s: %s [%s]",
			   finding_place(view->arena, finding), finding->message, finding->rule);
	}
	vec_each(line, &unchecked)
		prose_line(out, "ERROR: unchecked: ", "%s", *line);
	for (size_t i = 0; view->result->strict && i < idle.n; i++)
		prose_line(out, "ERROR: not applicable: ", "%s", idle.at[i]);
}
