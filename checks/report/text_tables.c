// SPDX-License-Identifier: GPL-2.0-only
/* What the stages measured, beside their findings, for a terminal. */
#include <string.h>

#include "report/prose.h"
#include "report/text.h"

#define STATUS_WIDTH 9

static void cell(struct buf *out, const struct report_view *view, const char *words, size_t width)
{
	const char *shown = str_printable(view->arena, words);
	size_t used = prose_width(shown);

	if (str_eq(words, "holds") || str_eq(words, "pass"))
		shown = text_paint(view, INK_GREEN, words);
	else if (str_is_any(words, "fails", "fail", "missing"))
		shown = text_paint(view, INK_RED, words);
	else if (str_eq(words, "unchecked"))
		shown = text_paint(view, INK_YELLOW, words);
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

	cell(out, view, row->key, width);
	for (size_t i = 0; i < table->targets.n; i++)
		cell(out, view, entries[i] ? status_word(entries[i]) : "-",
		     wider(STATUS_WIDTH, table->targets.at[i]));
	if (table->targets.n == 1 && basis)
		cell(out, view, basis, 0);
	end_row(out);
}

/* Prints one entry of a section. @on is " on x86_64, arm64", or "". */
typedef void entry_printer(struct buf *out, const struct report_view *view, const json_t *entry,
			   const char *on);

/* Entries that read the same on several targets print once. */
static void per_target(struct buf *out, const struct report_view *view, const char *section,
		       entry_printer *print)
{
	struct same_entries {
		const json_t *first;
		struct strv targets;
	} * group;
	struct arena *arena = view->arena;
	struct map groups = { 0 };
	const json_t *entry;
	size_t i;

	json_array_foreach(view_section(view, section), i, entry) {
		struct buf text = { .arena = arena };

		print(&text, view, entry, "");
		group = map_get(&groups, buf_str(&text));
		if (!group) {
			group = arena_make(arena, struct same_entries);
			group->first = entry;
			map_put(arena, &groups, buf_str(&text), group);
		}
		if (*field(entry, "target"))
			strv_push_unique(arena, &group->targets, field(entry, "target"));
	}
	vec_each(known, &groups.entries) {
		group = known->value;
		print(out, view, group->first,
		      group->targets.n ? arena_printf(arena, " on %s",
						      strv_join(arena, &group->targets, ", ")) :
					 "");
	}
}

/* Unasked, a review shows pahole's lines only as the proof of a promise or of a finding. */
static bool needs_proof(const struct report_view *view, const json_t *entry)
{
	vec_each(item, &view->items[KIND_OPEN])
		if (str_eq(item->finding->symbol, field(entry, "struct")) &&
		    str_eq(status_word(entry), "fails"))
			return true;
	return !view->review || json_is_true(json_object_get(entry, "promised"));
}

static void contract_detail(struct buf *out, const struct report_view *view, const json_t *entry,
			    const char *on)
{
	struct arena *arena = view->arena;
	struct strv pahole = json_get_strv(arena, entry, "pahole");
	const char *basis = contract_basis(arena, entry);
	const json_t *statement;
	size_t i;

	if (!view->options.verbose && !(pahole.n && needs_proof(view, entry)))
		return;
	prose_line(out, out->length ? "\n" : "", "struct %s%s%s%s", field(entry, "struct"), on,
		   basis ? ": " : "", basis ? basis : "");
	json_array_foreach(json_object_get(entry, "statements"), i, statement) {
		cell(out, view, status_word(statement), STATUS_WIDTH);
		prose_line(out, " ", "%s", field(statement, "text"));
	}
	vec_each(line, &pahole)
		prose_line(out, "  pahole:   ", "%s", str_trim(arena, *line));
}

static void contracts(struct buf *out, const struct report_view *view)
{
	struct contract_table table = view_contracts(view);
	size_t width = 0;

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
}

static void struct_changes(struct buf *out, const struct report_view *view, const json_t *entry,
			   const char *on)
{
	struct strv changes = json_get_strv(view->arena, entry, "changes");

	if (changes.n)
		text_heading(out, view,
			     arena_printf(view->arena, "struct %s changed%s",
					  field(entry, "struct"), on));
	vec_each(change, &changes)
		prose_wrap(out, "  ", "    ", TEXT_WIDTH, *change);
}

/* Without the members that only moved, unless that is all. */
static void struct_summary(struct buf *out, const struct report_view *view, const json_t *entry,
			   const char *on)
{
	struct arena *arena = view->arena;
	struct strv changes = json_get_strv(arena, entry, "changes"), chief = { 0 };

	vec_each(change, &changes)
		if (str_starts(*change, "the ") || strstr(*change, " is new") ||
		    strstr(*change, " is gone"))
			strv_push(arena, &chief, *change);
	if (!chief.n && changes.n)
		strv_push(arena, &chief, changes.at[0]);
	if (!chief.n)
		return;
	text_heading(out, view,
		     arena_printf(arena, "struct %s changed%s", field(entry, "struct"), on));
	prose_wrap(out, "  ", "  ", TEXT_WIDTH, strv_join(arena, &chief, "; "));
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
	json_array_foreach(entries, i, pmu)
		width = wider(width, field(pmu, "name"));
	json_array_foreach(entries, i, pmu)
		pmu_row(out, view, pmu, width);
}

static void scenario(struct buf *out, const struct report_view *view, const json_t *entry,
		     const char *on)
{
	if (!view->options.verbose && (view->review || !str_eq(field(entry, "status"), "fail")))
		return;
	cell(out, view, field(entry, "status"), 0);
	prose_line(out, "  ", "%s%s: %s", field(entry, "scenario"), on, field(entry, "title"));
	prose_block(out, "\t", json_get_str(entry, "detail"));
}

static void boot(struct buf *out, const struct report_view *view)
{
	const json_t *entries = view_section(view, "boot");

	if (!json_array_size(entries))
		return;
	text_heading(
		out, view,
		arena_printf(view->arena, "Boot scenarios: %zu passed, %zu failed, %zu skipped",
			     tally(entries, "status", "pass"), tally(entries, "status", "fail"),
			     tally(entries, "status", "skip")));
	per_target(out, view, "boot", scenario);
}

void text_tables(struct buf *out, const struct report_view *view)
{
	bool all = !view->review || view->options.verbose;

	if (all)
		contracts(out, view);
	per_target(out, view, "contracts", contract_detail);
	if (all) {
		per_target(out, view, "structs", struct_changes);
		pmus(out, view);
	} else {
		per_target(out, view, "structs", struct_summary);
	}
	boot(out, view);
}
