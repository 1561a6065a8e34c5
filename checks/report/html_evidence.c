// SPDX-License-Identifier: GPL-2.0-only
/* The pictures and tables of the HTML report. */
#include "report/html.h"
#include "report/picture.h"

static void status_cell(struct buf *out, const char *status, const char *remark)
{
	markup_add(out, "<td><span class=\"%s\">%s</span>", status, status);
	if (remark)
		markup_add(out, "<br><small>%s</small>", remark);
	buf_puts(out, "</td>");
}

static void struct_title(struct buf *out, const json_t *entry)
{
	markup_add(out, "struct %s%s%s", field(entry, "struct"),
		   *field(entry, "target") ? " on " : "", field(entry, "target"));
}

static void structs(struct buf *out, const json_t *entries)
{
	const json_t *entry;
	size_t i;

	if (json_array_size(entries))
		buf_puts(out, "<h2>Structs</h2>\n");
	json_array_foreach(entries, i, entry) {
		struct strv changes = json_get_strv(out->arena, entry, "changes");

		buf_puts(out, "<h3>");
		struct_title(out, entry);
		buf_puts(out, "</h3>\n<ul>\n");
		vec_each(change, &changes)
			markup_add(out, "<li>%s</li>\n", *change);
		buf_puts(out, "</ul>\n");
		if (!picture_draw(out, entry, true))
			continue;
		buf_puts(out, "<details><summary>Every cacheline</summary>\n");
		picture_draw(out, entry, false);
		buf_puts(out, "</details>\n");
	}
}

static void statements(struct buf *out, const json_t *entry)
{
	const json_t *list = json_object_get(entry, "statements"), *statement;
	struct strv pahole = json_get_strv(out->arena, entry, "pahole");
	size_t i;

	if (!json_array_size(list))
		return;
	markup_add(out, "<details%s><summary>",
		   str_eq(field(entry, "status"), "fails") ? " open" : "");
	struct_title(out, entry);
	markup_add(out, " (%s)</summary>\n<table>\n", field(entry, "contract"));
	json_array_foreach(list, i, statement) {
		buf_puts(out, "<tr>");
		status_cell(out, status_word(statement), NULL);
		markup_add(out, "<td><code>%s</code></td><td>%s</td></tr>\n",
			   field(statement, "text"), field(statement, "reason"));
	}
	buf_puts(out, "</table>\n");
	if (pahole.n)
		markup_add(out, "<p>pahole reads the same binary so:</p>\n<pre>%s</pre>\n",
			   strv_join(out->arena, &pahole, "\n"));
	buf_puts(out, "</details>\n");
}

static void contracts(struct buf *out, const struct view *view)
{
	struct contract_table table = view_contracts(view);
	const json_t *entry;
	size_t i;

	if (!table.rows.entries.n)
		return;
	buf_puts(out, "<h2>Contracts</h2>\n<table id=\"contracts\">\n<tr><th>Contract</th>");
	vec_each(target, &table.targets)
		markup_add(out, "<th>%s</th>", *target);
	buf_puts(out, "</tr>\n");
	vec_each(row, &table.rows.entries) {
		const json_t **entries = row->value;

		markup_add(out, "<tr><td>%s</td>", row->key);
		for (i = 0; i < table.targets.n; i++)
			status_cell(out, status_word(entries[i]),
				    contract_basis(out->arena, entries[i]));
		buf_puts(out, "</tr>\n");
	}
	buf_puts(out, "</table>\n");
	json_array_foreach(view_section(view, "contracts"), i, entry)
		statements(out, entry);
}

static void boot(struct buf *out, const json_t *entries)
{
	const json_t *entry;
	size_t i;

	if (!json_array_size(entries))
		return;
	buf_puts(out, "<h2>Boot</h2>\n<table id=\"boot\">\n"
		      "<tr><th>Result</th><th>Target</th><th>Scenario</th><th>Shows</th></tr>\n");
	json_array_foreach(entries, i, entry) {
		buf_puts(out, "<tr>");
		status_cell(out, field(entry, "status"), NULL);
		markup_add(out, "<td>%s</td><td>%s</td><td>%s", field(entry, "target"),
			   field(entry, "scenario"), field(entry, "title"));
		if (*field(entry, "detail"))
			markup_add(out, "<pre>%s</pre>", field(entry, "detail"));
		buf_puts(out, "</td></tr>\n");
	}
	buf_puts(out, "</table>\n");
}

static void pmus(struct buf *out, const json_t *entries)
{
	const json_t *pmu;
	size_t i;

	if (!json_array_size(entries))
		return;
	buf_printf(out,
		   "<details><summary>PMUs (%zu)</summary>\n<table>\n"
		   "<tr><th>PMU</th><th>CPU filter</th><th>Callbacks</th></tr>\n",
		   json_array_size(entries));
	json_array_foreach(entries, i, pmu) {
		const char *member;
		json_t *function;

		markup_add(out, "<tr><td>%s<br><small>%s</small></td>", field(pmu, "name"),
			   field(pmu, "file"));
		status_cell(out, field(pmu, "filter"), field(pmu, "filter_reason"));
		buf_puts(out, "<td><code>");
		json_object_foreach(json_object_get(pmu, "callbacks"), member, function)
			markup_add(out, ".%s = %s<br>", member, json_string_value(function));
		buf_puts(out, "</code></td></tr>\n");
	}
	buf_puts(out, "</table>\n</details>\n");
}

static void coverage(struct buf *out, const struct view *view, enum coverage_kind kind,
		     const char *title)
{
	if (!view->result->coverage[kind].n)
		return;
	markup_add(out, "<details%s><summary>%s (%s)</summary>\n<ul>\n",
		   kind == UNCHECKED ? " open" : "", title, view_coverage(view, kind));
	vec_each(entry, &view->result->coverage[kind])
		markup_add(out, "<li>%s</li>\n", coverage_line(out->arena, entry));
	buf_puts(out, "</ul>\n</details>\n");
}

void html_evidence(struct buf *out, const struct view *view)
{
	structs(out, view_section(view, "structs"));
	contracts(out, view);
	boot(out, view_section(view, "boot"));
	buf_puts(out, "<h2 id=\"coverage\">Coverage</h2>\n");
	coverage(out, view, UNCHECKED, "Unchecked");
	coverage(out, view, NOT_APPLICABLE, "Not applicable");
	coverage(out, view, CHECKED, "Checked");
	pmus(out, view_section(view, "pmus"));
}
