// SPDX-License-Identifier: GPL-2.0-only
/*
 * The report for a terminal or a log: "file:line:" lines that editors jump to, then the
 * evidence, and last the verdict.
 */
#include <string.h>

#include "report/formats.h"
#include "report/prose.h"

/* A longer list is background, and waits for --verbose. */
#define SHORT_LIST 8
#define STATUS_WIDTH 9
#define TEXT_WIDTH 100

enum ink { INK_BOLD, INK_RED, INK_YELLOW, INK_GREEN, INK_CYAN };

/* @words made printable, and coloured if that is wanted. */
static const char *paint(const struct report_view *view, enum ink ink, const char *words)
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
	buf_printf(out, "%s\n", paint(view, INK_BOLD, title));
}

static void cell(struct buf *out, const struct report_view *view, const char *words, size_t width)
{
	const char *shown = str_printable(view->arena, words);
	size_t used = prose_width(shown);

	if (str_eq(words, "holds") || str_eq(words, "pass"))
		shown = paint(view, INK_GREEN, words);
	else if (str_is_any(words, "fails", "fail", "missing"))
		shown = paint(view, INK_RED, words);
	else if (str_eq(words, "unchecked"))
		shown = paint(view, INK_YELLOW, words);
	buf_printf(out, "  %s%*s", shown, used < width ? (int)(width - used) : 0, "");
}

static void end_row(struct buf *out)
{
	while (out->length && out->data[out->length - 1] == ' ')
		out->length--;
	buf_putc(out, '\n');
}

static size_t wider(size_t width, const char *words)
{
	return prose_width(words) > width ? prose_width(words) : width;
}

static bool is_assumed(const json_t *entry)
{
	return strstr(field(entry, "alignment_from"), "assumed") != NULL;
}

/* One line for each assumption, however many targets share it. */
static void assumptions(struct buf *out, const struct report_view *view)
{
	struct arena *arena = view->arena;
	struct strv lines = { 0 };
	const json_t *entry;
	size_t i;

	json_array_foreach(view_section(view, "contracts"), i, entry)
		if (is_assumed(entry))
			strv_push_unique(arena, &lines,
					 arena_printf(arena, "The alignment of struct %s is %s.",
						      field(entry, "struct"),
						      field(entry, "alignment_from")));
	vec_each(line, &lines)
		prose_line(out, "  ", "%s", *line);
}

static void contract_row(struct buf *out, const struct report_view *view,
			 const struct contract_table *table, const struct map_entry *row,
			 size_t width)
{
	const json_t **entries = row->value;
	const char *basis = contract_basis(view->arena, entries[0]);
	/* In a review, what a contract that holds rests on is noise, unless it is an assumption. */
	bool telling = !view->review || view->options.verbose || is_assumed(entries[0]) ||
		       !str_eq(status_word(entries[0]), "holds");

	cell(out, view, row->key, width);
	for (size_t i = 0; i < table->targets.n; i++)
		cell(out, view, entries[i] ? status_word(entries[i]) : "-",
		     wider(STATUS_WIDTH, table->targets.at[i]));
	if (table->targets.n == 1 && basis && telling)
		cell(out, view, basis, 0);
	end_row(out);
}

static void contract_detail(struct buf *out, const struct report_view *view, const json_t *entry)
{
	struct arena *arena = view->arena;
	struct strv pahole = json_get_strv(arena, entry, "pahole");
	const char *basis = contract_basis(arena, entry);
	bool verbose = view->options.verbose;
	bool shown = verbose || !view->review || json_is_true(json_object_get(entry, "promised")) ||
		     str_eq(status_word(entry), "fails");
	const json_t *statement;
	size_t i;

	if (!verbose && !(shown && pahole.n))
		return;
	prose_line(out, "\n  ", "struct %s%s%s%s%s", field(entry, "struct"),
		   *field(entry, "target") ? " on " : "", field(entry, "target"), basis ? ": " : "",
		   basis ? basis : "");
	json_array_foreach(json_object_get(entry, "statements"), i, statement) {
		buf_puts(out, "  ");
		cell(out, view, status_word(statement), STATUS_WIDTH);
		prose_line(out, " ", "%s", field(statement, "text"));
	}
	if (shown)
		vec_each(line, &pahole)
			prose_line(out, "    pahole:   ", "%s", str_trim(arena, *line));
}

static void contracts(struct buf *out, const struct report_view *view)
{
	struct contract_table table = view_contracts(view);
	const json_t *entry;
	size_t width = 0, i;

	if (!table.rows.entries.n)
		return;
	vec_each(row, &table.rows.entries)
		width = wider(width, row->key);
	text_heading(out, view, "Contracts");
	if (table.targets.n > 1 || *table.targets.at[0]) {
		cell(out, view, "", width);
		vec_each(target, &table.targets)
			cell(out, view, *target, STATUS_WIDTH);
		end_row(out);
	}
	vec_each(row, &table.rows.entries)
		contract_row(out, view, &table, row, width);
	if (table.targets.n > 1)
		assumptions(out, view);
	json_array_foreach(view_section(view, "contracts"), i, entry)
		contract_detail(out, view, entry);
}

static void structs(struct buf *out, const struct report_view *view)
{
	struct arena *arena = view->arena;
	const json_t *entry;
	size_t i;

	json_array_foreach(view_section(view, "structs"), i, entry) {
		struct strv changes = json_get_strv(arena, entry, "changes");
		const char *target = field(entry, "target");

		if (changes.n)
			text_heading(out, view,
				     arena_printf(arena, "struct %s changed%s%s",
						  field(entry, "struct"), *target ? " on " : "",
						  target));
		vec_each(change, &changes)
			prose_wrap(out, "  ", "    ", TEXT_WIDTH, *change);
	}
}

static void pmu_row(struct buf *out, const struct report_view *view, const json_t *pmu,
		    size_t width)
{
	const char *name;
	json_t *function;

	cell(out, view, field(pmu, "filter"), strlen("filtered"));
	cell(out, view, field(pmu, "name"), width);
	prose_line(out, "  ", "%s: %s", field(pmu, "file"), field(pmu, "filter_reason"));
	if (!view->options.verbose)
		return;
	json_object_foreach(json_object_get(pmu, "callbacks"), name, function)
		if (json_is_string(function))
			prose_line(out, "\t      ", ".%s = %s", name, json_string_value(function));
}

/* How many entries of a section have @value at @key. */
static size_t tally(const json_t *entries, const char *key, const char *value)
{
	const json_t *entry;
	size_t count = 0, i;

	json_array_foreach(entries, i, entry)
		count += str_eq(field(entry, key), value);
	return count;
}

static void pmus(struct buf *out, const struct report_view *view)
{
	const json_t *entries = view_section(view, "pmus"), *pmu;
	size_t width = 0, i;

	if (!json_array_size(entries))
		return;
	text_heading(out, view,
		     arena_printf(view->arena,
				  "PMUs: %zu (CPU filter: %zu filtered, %zu missing, %zu exempt)",
				  json_array_size(entries), tally(entries, "filter", "filtered"),
				  tally(entries, "filter", "missing"),
				  tally(entries, "filter", "exempt")));
	if (view->review && !view->options.verbose)
		return;
	json_array_foreach(entries, i, pmu)
		width = wider(width, field(pmu, "name"));
	json_array_foreach(entries, i, pmu)
		pmu_row(out, view, pmu, width);
}

static void boot(struct buf *out, const struct report_view *view)
{
	const json_t *entries = view_section(view, "boot"), *entry;
	size_t i;

	if (!json_array_size(entries))
		return;
	text_heading(
		out, view,
		arena_printf(view->arena, "Boot scenarios: %zu passed, %zu failed, %zu skipped",
			     tally(entries, "status", "pass"), tally(entries, "status", "fail"),
			     tally(entries, "status", "skip")));
	json_array_foreach(entries, i, entry) {
		if (!view->options.verbose && !str_eq(field(entry, "status"), "fail"))
			continue;
		cell(out, view, field(entry, "status"), 0);
		prose_line(out, "  ", "%s on %s: %s", field(entry, "scenario"),
			   field(entry, "target"), field(entry, "title"));
		prose_block(out, "\t", json_get_str(entry, "detail"));
	}
}

void text_item(struct buf *out, const struct report_view *view, const struct report_item *item,
	       bool briefly)
{
	static const enum ink inks[] = { INK_CYAN, INK_YELLOW, INK_RED };
	const struct finding *finding = item->finding;
	struct arena *arena = view->arena;
	const char *context = item_context(arena, item), *fix = finding_cure(finding);

	buf_printf(out, "%s: %s: ", paint(view, INK_BOLD, finding_place(arena, finding)),
		   finding_kind(finding) == KIND_FIXED ?
			   paint(view, INK_GREEN, "fixed") :
			   paint(view, inks[finding->severity], severity_name(finding->severity)));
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
		else if (first && view->review)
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
		     const char *title, size_t limit)
{
	size_t count = view->result->coverage[kind].n;

	if (!count)
		return;
	if (view->options.verbose || count <= limit + 1)
		limit = count;
	text_heading(out, view, title);
	for (size_t i = 0; i < limit; i++)
		prose_block(out, "  ",
			    coverage_line(view->arena, &view->result->coverage[kind].at[i]));
	if (limit < count)
		buf_printf(out, "  and %zu more; --verbose lists them\n", count - limit);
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
	buf_printf(out, "Verdict: %s (%s)\n",
		   paint(view, inks[view->verdict], verdict_name(view->verdict)),
		   view_headline(view));
}

void text_render(struct buf *out, const struct report_view *view)
{
	/* A terminal shows the end, so what needs doing comes after the background. */
	contracts(out, view);
	structs(out, view);
	pmus(out, view);
	boot(out, view);
	if (view->options.verbose) {
		coverage(out, view, CHECKED, "Checked", 0);
		settled_findings(out, view, KIND_EXISTING, "Already in the base");
		settled_findings(out, view, KIND_WAIVED, "Waived");
	}
	coverage(out, view, NOT_APPLICABLE, "Not applicable",
		 view->result->strict ? view->result->coverage[NOT_APPLICABLE].n : SHORT_LIST);
	settled_findings(out, view, KIND_FIXED, "Fixed by the series");
	open_findings(out, view);
	coverage(out, view, UNCHECKED, "Unchecked", view->result->coverage[UNCHECKED].n);
	remarks(out, view);
	summary(out, view);
}

void brief_render(struct buf *out, const struct report_view *view)
{
	const struct result *result = view->result;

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
