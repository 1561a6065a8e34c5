// SPDX-License-Identifier: GPL-2.0-only
/* The tables of the text report. */
#include <string.h>

#include "report/prose.h"
#include "report/text.h"

#define STATUS_WIDTH 9

static void cell(const struct text *text, const char *words, size_t width)
{
	const char *shown = str_printable(text->view->arena, words);
	size_t used = prose_width(shown);

	if (str_eq(words, "holds") || str_eq(words, "pass"))
		shown = text_paint(text, INK_GREEN, words);
	else if (str_is_any(words, "fails", "fail", "missing"))
		shown = text_paint(text, INK_RED, words);
	else if (str_eq(words, "unchecked"))
		shown = text_paint(text, INK_YELLOW, words);
	buf_printf(text->out, "  %s%*s", shown, used < width ? (int)(width - used) : 0, "");
}

static void end_row(const struct text *text)
{
	struct buf *out = text->out;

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
static void assumptions(const struct text *text)
{
	struct arena *arena = text->view->arena;
	struct strv lines = { 0 };
	const json_t *entry;
	size_t i;

	json_array_foreach(view_section(text->view, "contracts"), i, entry)
		if (is_assumed(entry))
			strv_push_unique(arena, &lines,
					 arena_printf(arena, "The alignment of struct %s is %s.",
						      field(entry, "struct"),
						      field(entry, "alignment_from")));
	vec_each(line, &lines)
		prose_line(text->out, "  ", "%s", *line);
}

static void contract_row(const struct text *text, const struct contract_table *table,
			 const struct map_entry *row, size_t width)
{
	const json_t **entries = row->value;
	const char *basis = contract_basis(text->view->arena, entries[0]);
	/* In a review, what a contract that holds rests on is noise, unless it is an assumption. */
	bool telling = !text->view->review || text->options->verbose || is_assumed(entries[0]) ||
		       !str_eq(status_word(entries[0]), "holds");

	cell(text, row->key, width);
	for (size_t i = 0; i < table->targets.n; i++)
		cell(text, entries[i] ? status_word(entries[i]) : "-",
		     wider(STATUS_WIDTH, table->targets.at[i]));
	if (table->targets.n == 1 && basis && telling)
		cell(text, basis, 0);
	end_row(text);
}

static void contract_detail(const struct text *text, const json_t *entry)
{
	struct arena *arena = text->view->arena;
	struct strv pahole = json_get_strv(arena, entry, "pahole");
	const char *basis = contract_basis(arena, entry);
	bool verbose = text->options->verbose;
	bool shown = verbose || !text->view->review ||
		     json_is_true(json_object_get(entry, "promised")) ||
		     str_eq(status_word(entry), "fails");
	const json_t *statement;
	size_t i;

	if (!verbose && !(shown && pahole.n))
		return;
	prose_line(text->out, "\n  ", "struct %s%s%s%s%s", field(entry, "struct"),
		   *field(entry, "target") ? " on " : "", field(entry, "target"), basis ? ": " : "",
		   basis ? basis : "");
	json_array_foreach(json_object_get(entry, "statements"), i, statement) {
		buf_puts(text->out, "  ");
		cell(text, status_word(statement), STATUS_WIDTH);
		prose_line(text->out, " ", "%s", field(statement, "text"));
	}
	if (shown)
		vec_each(line, &pahole)
			prose_line(text->out, "    pahole:   ", "%s", str_trim(arena, *line));
}

static void contracts(const struct text *text)
{
	struct contract_table table = view_contracts(text->view);
	const json_t *entry;
	size_t width = 0, i;

	if (!table.rows.entries.n)
		return;
	vec_each(row, &table.rows.entries)
		width = wider(width, row->key);
	text_heading(text, "Contracts");
	if (table.targets.n > 1 || *table.targets.at[0]) {
		cell(text, "", width);
		vec_each(target, &table.targets)
			cell(text, *target, STATUS_WIDTH);
		end_row(text);
	}
	vec_each(row, &table.rows.entries)
		contract_row(text, &table, row, width);
	if (table.targets.n > 1)
		assumptions(text);
	json_array_foreach(view_section(text->view, "contracts"), i, entry)
		contract_detail(text, entry);
}

static void structs(const struct text *text)
{
	struct arena *arena = text->view->arena;
	const json_t *entry;
	size_t i;

	json_array_foreach(view_section(text->view, "structs"), i, entry) {
		struct strv changes = json_get_strv(arena, entry, "changes");
		const char *target = field(entry, "target");

		if (changes.n)
			text_heading(text, arena_printf(arena, "struct %s changed%s%s",
							field(entry, "struct"),
							*target ? " on " : "", target));
		vec_each(change, &changes)
			prose_wrap(text->out, "  ", "    ", TEXT_WIDTH, *change);
	}
}

static void pmu_row(const struct text *text, const json_t *pmu, size_t width)
{
	const char *name;
	json_t *function;

	cell(text, field(pmu, "filter"), strlen("filtered"));
	cell(text, field(pmu, "name"), width);
	prose_line(text->out, "  ", "%s: %s", field(pmu, "file"), field(pmu, "filter_reason"));
	if (!text->options->verbose)
		return;
	json_object_foreach(json_object_get(pmu, "callbacks"), name, function)
		if (json_is_string(function))
			prose_line(text->out, "\t      ", ".%s = %s", name,
				   json_string_value(function));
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

static void pmus(const struct text *text)
{
	const json_t *entries = view_section(text->view, "pmus"), *pmu;
	size_t width = 0, i;

	if (!json_array_size(entries))
		return;
	text_heading(text,
		     arena_printf(text->view->arena,
				  "PMUs: %zu (CPU filter: %zu filtered, %zu missing, %zu exempt)",
				  json_array_size(entries), tally(entries, "filter", "filtered"),
				  tally(entries, "filter", "missing"),
				  tally(entries, "filter", "exempt")));
	if (text->view->review && !text->options->verbose)
		return;
	json_array_foreach(entries, i, pmu)
		width = wider(width, field(pmu, "name"));
	json_array_foreach(entries, i, pmu)
		pmu_row(text, pmu, width);
}

static void boot(const struct text *text)
{
	const json_t *entries = view_section(text->view, "boot"), *entry;
	size_t i;

	if (!json_array_size(entries))
		return;
	text_heading(text, arena_printf(text->view->arena,
					"Boot scenarios: %zu passed, %zu failed, %zu skipped",
					tally(entries, "status", "pass"),
					tally(entries, "status", "fail"),
					tally(entries, "status", "skip")));
	json_array_foreach(entries, i, entry) {
		if (!text->options->verbose && !str_eq(field(entry, "status"), "fail"))
			continue;
		cell(text, field(entry, "status"), 0);
		prose_line(text->out, "  ", "%s on %s: %s", field(entry, "scenario"),
			   field(entry, "target"), field(entry, "title"));
		prose_block(text->out, "\t", json_get_str(entry, "detail"));
	}
}

void text_evidence(const struct text *text)
{
	contracts(text);
	structs(text);
	pmus(text);
	boot(text);
}
