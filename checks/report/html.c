// SPDX-License-Identifier: GPL-2.0-only
/* The HTML report: one page that loads nothing and runs no script. */

#include "report/formats.h"
#include "report/markup.h"
#include "report/picture.h"

#define CONTEXT_LINES 4

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" "
	"content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<style>\n"
	":root{color-scheme:light dark;--paper:#fff;--ink:#1f2328;--dim:#59636e;--rule:#d1d9e0;"
	"--panel:#f6f8fa;--good:#116329;--bad:#b3202b;--gap:#7d4e00;--info:#0550ae;--hit:#ffe3e0}\n"
	"@media(prefers-color-scheme:dark){:root{--paper:#0d1117;--ink:#e6edf3;--dim:#9ba6b2;"
	"--rule:#3d444d;--panel:#161b22;--good:#56d364;--bad:#ff8a80;--gap:#e3b341;--info:#79c0ff;"
	"--hit:#5a1e22}}\n"
	"body{background:var(--paper);color:var(--ink);font:15px/1.5 system-ui,sans-serif;"
	"max-width:1140px;margin:0 auto;padding:1em 1.5em 3em;overflow-wrap:break-word}\n"
	"h1{margin:.4em 0 0}h2{margin-top:1.6em;border-bottom:1px solid var(--rule)}\n"
	"a{color:inherit}summary{cursor:pointer;margin:.5em 0}p{margin:.5em 0}\n"
	"code,pre{font:13px/1.45 ui-monospace,'DejaVu Sans Mono',monospace}\n"
	"pre{background:var(--panel);padding:.6em .8em;margin:.5em 0;overflow-x:auto}\n"
	"mark{background:var(--hit);color:inherit;display:inline-block;min-width:100%}\n"
	"table{border-collapse:collapse;display:block;overflow-x:auto;margin:.6em 0}\n"
	"th,td{border:1px solid var(--rule);padding:.25em .8em;text-align:left;vertical-align:top}\n"
	"th{background:var(--panel)}svg{max-width:100%;height:auto}\n"
	"dl{display:grid;grid-template-columns:max-content minmax(0,1fr);gap:0 1em}dd{margin:0}\n"
	"article{border:1px solid var(--rule);border-radius:6px;padding:.3em 1em;margin:.8em 0}\n"
	".pass,.fixed,.holds,.filtered{color:var(--good)}.note{color:var(--info)}\n"
	".fail,.fails,.error,.missing{color:var(--bad);font-weight:700}\n"
	".incomplete,.unchecked,.warning{color:var(--gap);font-weight:700}\n"
	"dt,small,.dim,.skip{color:var(--dim)}\n</style>\n";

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

static void structs(struct buf *out, const json_t *entries, const json_t *footprints)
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
		if (!picture_draw(out, entry, footprints, true))
			continue;
		buf_puts(out, "<details><summary>Every cacheline</summary>\n");
		picture_draw(out, entry, footprints, false);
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

static void contracts(struct buf *out, const struct report_view *view)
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

static void coverage(struct buf *out, const struct report_view *view, enum coverage_kind kind,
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

static void verdict(struct buf *out, const struct report_view *view)
{
	const char *name = verdict_name(view->verdict);
	struct map facts = view_provenance(view);
	struct strv remarks = view_remarks(view);

	markup_add(out,
		   "<title>perfvet: %s</title>\n</head>\n<body>\n"
		   "<h1>perfvet: <span class=\"%s\">%s</span></h1>\n<p>%s</p>\n<dl>\n",
		   name, name, name, view_headline(view));
	vec_each(fact, &facts.entries)
		markup_add(out, "<dt>%s</dt><dd>%s</dd>\n", fact->key, (const char *)fact->value);
	if (json_get_str(view->run, "command"))
		markup_add(out, "<dt>command</dt><dd><code>%s</code></dd>\n",
			   field(view->run, "command"));
	vec_each(remark, &remarks)
		markup_add(out, "<dt>note</dt><dd>%s</dd>\n", *remark);
	buf_puts(out, "</dl>\n");
}

static void grid_cell(struct buf *out, const struct report_view *view, unsigned int patch,
		      const char *stage)
{
	static const char *const classes[] = { "pass", "note", "unchecked", "fail" };
	const struct report_view *part = view_narrow(view, patch, stage);
	enum outcome outcome = view_outcome(part);
	bool checked = false;

	vec_each(entry, &view->result->coverage[CHECKED])
		checked |= str_eq(entry->stage, stage);
	if (part->items[KIND_OPEN].n)
		buf_printf(out, "<td class=\"%s\"><a href=\"#patch-%u\">%s</a></td>",
			   classes[outcome], patch, view_headline(part));
	else if (outcome != OUTCOME_PASS)
		buf_puts(out, "<td class=\"unchecked\"><a href=\"#coverage\">unchecked</a></td>");
	else if (part->items[KIND_FIXED].n)
		buf_printf(out, "<td class=\"pass\">fixes %zu</td>", part->items[KIND_FIXED].n);
	else if (!checked)
		buf_puts(out, "<td class=\"dim\">nothing to check</td>");
	else if (str_eq(stage, "boot") && !view_concerns(view, 0, patch))
		buf_puts(out, "<td class=\"dim\">at the tip</td>");
	else
		buf_puts(out, "<td class=\"pass\">pass</td>");
}

static void grid(struct buf *out, const struct report_view *view)
{
	if (!view->result->patches.n)
		return;
	buf_puts(out, "<h2>Patches</h2>\n<table id=\"grid\">\n<tr><th>#</th><th>Subject</th>");
	vec_each(stage, &view->stages)
		markup_add(out, "<th>%s</th>", *stage);
	buf_puts(out, "</tr>\n");
	vec_each(patch, &view->result->patches) {
		buf_printf(out, "<tr><td>%u</td>", patch->number);
		markup_add(out, "<td>%s</td>", patch->subject);
		vec_each(stage, &view->stages)
			grid_cell(out, view, patch->number, *stage);
		buf_puts(out, "</tr>\n");
	}
	buf_puts(out, "</table>\n");
}

static void source(struct buf *out, const struct finding *finding)
{
	struct strv lines = str_lines(out->arena, finding->hunk ? finding->hunk : "");
	size_t hit = finding->hunk_line;

	if (!hit || hit > lines.n) {
		if (finding->source)
			markup_add(out, "<pre><mark>%s</mark></pre>\n", finding->source);
		return;
	}
	buf_puts(out, "<pre>");
	for (size_t i = hit > CONTEXT_LINES ? hit - CONTEXT_LINES : 1;
	     i <= lines.n && i <= hit + CONTEXT_LINES / 2; i++) {
		if (i == hit)
			markup_add(out, "<mark>%s</mark>\n", lines.at[i - 1]);
		else
			markup_add(out, "%s\n", lines.at[i - 1]);
	}
	buf_puts(out, "</pre>\n");
}

static void finding_title(struct buf *out, const struct report_item *item)
{
	const struct finding *finding = item->finding;
	const char *severity =
		finding_kind(finding) == KIND_FIXED ? "fixed" : severity_name(finding->severity);

	markup_add(out,
		   "<p><span class=\"%s\">%s</span> <code>%s</code> %s<br>"
		   "<small><code>[%s]</code> %s</small></p>\n",
		   severity, severity, finding_place(out->arena, finding), finding->message,
		   finding->rule, item_context(out->arena, item));
	if (finding->waived)
		markup_add(out, "<p><b>Waived:</b> %s</p>\n", finding->waived);
}

static void finding_card(struct buf *out, const struct report_item *item)
{
	const struct finding *finding = item->finding;
	const struct rule *rule = rule_find(finding->rule);

	buf_puts(out, "<article>\n");
	finding_title(out, item);
	source(out, finding);
	if (finding->detail)
		markup_add(out, "<pre>%s</pre>\n", finding->detail);
	if (rule)
		markup_add(out, "<p><b>Why:</b> %s</p>\n", rule->harm);
	if (finding_cure(finding))
		markup_add(out, "<p><b>Fix:</b> %s</p>\n", finding_cure(finding));
	buf_puts(out, "</article>\n");
}

static void open_findings(struct buf *out, const struct report_view *view)
{
	if (!view->result->patches.n)
		vec_each(item, &view->items[KIND_OPEN])
			finding_card(out, item);
	vec_each(patch, &view->result->patches) {
		const struct report_view *part = view_narrow(view, patch->number, NULL);

		if (part->items[KIND_OPEN].n)
			buf_printf(out, "<h3 id=\"patch-%u\">Patch %u: %s</h3>\n", patch->number,
				   patch->number, markup_escape(out->arena, patch->subject));
		vec_each(item, &part->items[KIND_OPEN])
			finding_card(out, item);
	}
}

static void findings(struct buf *out, const struct report_view *view)
{
	static const char *const titles[] = { NULL, "Fixed by the series", "Already in the base",
					      "Waived" };

	if (!view->result->findings.n)
		return;
	buf_puts(out, "<h2>Findings</h2>\n");
	open_findings(out, view);
	for (enum finding_kind kind = KIND_FIXED; kind < KINDS; kind++) {
		if (!view->items[kind].n)
			continue;
		buf_printf(out, "<details%s><summary>%s (%zu)</summary>\n",
			   kind == KIND_FIXED ? " open" : "", titles[kind], view->items[kind].n);
		vec_each(item, &view->items[kind])
			finding_title(out, item);
		buf_puts(out, "</details>\n");
	}
}

void html_render(struct buf *out, const struct report_view *view)
{
	buf_puts(out, head);
	verdict(out, view);
	grid(out, view);
	findings(out, view);
	structs(out, view_section(view, "structs"), view_section(view, "footprints"));
	contracts(out, view);
	boot(out, view_section(view, "boot"));
	buf_puts(out, "<h2 id=\"coverage\">Coverage</h2>\n");
	coverage(out, view, UNCHECKED, "Unchecked");
	coverage(out, view, NOT_APPLICABLE, "Not applicable");
	coverage(out, view, CHECKED, "Checked");
	pmus(out, view_section(view, "pmus"));
	buf_puts(out, "</body>\n</html>\n");
}
