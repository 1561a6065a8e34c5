// SPDX-License-Identifier: GPL-2.0-only
#include "report/view.h"

#include <string.h>

#include "base/version.h"

const char *field(const json_t *object, const char *key)
{
	const char *text = json_get_str(object, key);

	return text ? text : "";
}

const char *status_word(const json_t *entry)
{
	const char *status = field(entry, "status");

	if (str_eq(status, "fails") && str_eq(field(entry, "severity"), "note"))
		return "note";
	return str_eq(status, "not_applicable") ? "n/a" : status;
}

const char *counted(struct arena *arena, size_t count, const char *noun)
{
	const char *ending = str_ends(noun, "ch") ? "es" : "s";

	return arena_printf(arena, "%zu %s%s", count, noun, count == 1 ? "" : ending);
}

enum finding_kind finding_kind(const struct finding *finding)
{
	if (finding_fails(finding))
		return KIND_OPEN;
	if (finding->status == STATUS_FIXED)
		return KIND_FIXED;
	if (finding->waived)
		return KIND_WAIVED;
	return finding->status == STATUS_EXISTING ? KIND_EXISTING : KIND_OPEN;
}

const char *finding_place(struct arena *arena, const struct finding *finding)
{
	if (!finding->file)
		return finding->symbol ? finding->symbol : "perfvet";
	if (!finding->line)
		return finding->file;
	if (!finding->column)
		return arena_printf(arena, "%s:%u", finding->file, finding->line);
	return arena_printf(arena, "%s:%u:%u", finding->file, finding->line, finding->column);
}

const char *finding_stage(const struct finding *finding)
{
	const struct rule *rule = rule_find(finding->rule);

	return rule ? rule->stage : "other";
}

const char *item_context(struct arena *arena, const struct report_item *item)
{
	const struct finding *finding = item->finding;
	struct strv parts = { 0 };

	if (finding->symbol && finding->file)
		strv_pushf(arena, &parts, "in %s", finding->symbol);
	if (finding->via && !str_eq(finding->via, finding->symbol))
		strv_pushf(arena, &parts, "reached from %s", finding->via);
	if (item->targets.n)
		strv_pushf(arena, &parts, "on %s", strv_join(arena, &item->targets, ", "));
	if (finding->status == STATUS_FIXED && finding->introduced_by)
		strv_pushf(arena, &parts, "brought by patch %u", finding->introduced_by);
	if (finding->fixed_by)
		strv_pushf(arena, &parts, "fixed by patch %u", finding->fixed_by);
	if (finding->promised)
		strv_push(arena, &parts, "promised by the series' manifest");
	return parts.n ? strv_join(arena, &parts, ", ") : NULL;
}

const char *coverage_line(struct arena *arena, const struct coverage *entry)
{
	struct buf line = { .arena = arena };

	buf_printf(&line, "%s: %s", entry->stage, entry->what);
	if (entry->target)
		buf_printf(&line, " on %s", entry->target);
	if (entry->patch)
		buf_printf(&line, " at patch %u", entry->patch);
	if (entry->why)
		buf_printf(&line, ": %s", entry->why);
	return buf_str(&line);
}

struct strv coverage_lines(const struct report_view *view, enum coverage_kind kind)
{
	struct arena *arena = view->arena;
	struct strv lines = { 0 };
	struct map merged = { 0 };

	vec_each(entry, &view->result->coverage[kind]) {
		struct coverage bare = *entry, *known;

		bare.target = NULL;
		known = map_get(&merged, coverage_line(arena, &bare));
		if (!known) {
			known = arena_make(arena, struct coverage);
			*known = *entry;
			map_put(arena, &merged, coverage_line(arena, &bare), known);
		} else if (known->target && entry->target) {
			known->target = arena_printf(arena, "%s, %s", known->target, entry->target);
		}
	}
	vec_each(entry, &merged.entries)
		strv_push(arena, &lines, coverage_line(arena, entry->value));
	return lines;
}

/* All that a reader sees of a finding but its target. */
static const char *look_of(struct arena *arena, const struct finding *finding)
{
	return arena_printf(arena, "%d %d %u %u %s %s %s\n%s", finding_kind(finding),
			    finding->severity, finding->introduced_by, finding->fixed_by,
			    finding->rule, finding_place(arena, finding), finding->message,
			    finding->detail ? finding->detail : "");
}

static void add_item(struct report_view *view, struct map *seen, const struct finding *finding)
{
	struct arena *arena = view->arena;
	const char *look = look_of(arena, finding);
	__typeof__(&view->items[0]) items = &view->items[finding_kind(finding)];
	size_t *index = finding->target ? map_get(seen, look) : NULL;

	if (!index || strv_has(&items->at[*index].targets, finding->target)) {
		index = arena_make(arena, size_t);
		*index = items->n;
		vec_add(arena, items)->finding = finding;
		if (!finding->target)
			return;
		map_put(arena, seen, look, index);
	}
	strv_push(arena, &items->at[*index].targets, finding->target);
}

static void list_stages(struct report_view *view)
{
	view->stages = json_get_strv(view->arena, view->run, "stages");
	for (enum coverage_kind kind = CHECKED; kind <= UNCHECKED; kind++)
		vec_each(entry, &view->result->coverage[kind])
			strv_push_unique(view->arena, &view->stages, entry->stage);
	vec_each(finding, &view->result->findings)
		strv_push_unique(view->arena, &view->stages, finding_stage(finding));
}

struct report_view *view_new(struct arena *arena, const struct result *result)
{
	struct report_view *view = arena_make(arena, struct report_view);
	struct map seen = { 0 };

	view->arena = arena;
	view->result = result;
	view->run = view_section(view, "run");
	view->verdict = result_verdict(result);
	view->review = result->patches.n || json_object_get(view->run, "series");
	vec_each(finding, &result->findings)
		add_item(view, &seen, finding);
	list_stages(view);
	return view;
}

const json_t *view_section(const struct report_view *view, const char *name)
{
	return json_object_get(view->result->sections, name);
}

const struct result_patch *view_patch(const struct report_view *view, unsigned int number)
{
	vec_each(patch, &view->result->patches)
		if (patch->number == number)
			return patch;
	return NULL;
}

const char *view_counts(const struct report_view *view)
{
	struct arena *arena = view->arena;
	size_t counts[SEVERITY_ERROR + 1] = { 0 };
	struct strv open = { 0 };

	vec_each(item, &view->items[KIND_OPEN])
		counts[item->finding->severity]++;
	for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
		if (counts[severity])
			strv_push(arena, &open,
				  counted(arena, counts[severity], severity_name(severity)));
	if (!open.n)
		return view->review ? "no new findings" : "no findings";
	return strv_join(arena, &open, ", ");
}

const char *view_headline(const struct report_view *view)
{
	static const char *const kinds[] = { NULL, "fixed", "existing", "waived" };
	const struct result *result = view->result;
	struct arena *arena = view->arena;
	struct strv parts = { 0 };

	strv_push(arena, &parts, view_counts(view));
	if (result->coverage[UNCHECKED].n)
		strv_pushf(arena, &parts, "%zu unchecked", result->coverage[UNCHECKED].n);
	if (result->strict && result->coverage[NOT_APPLICABLE].n)
		strv_pushf(arena, &parts, "%zu not applicable, which --strict counts",
			   result->coverage[NOT_APPLICABLE].n);
	for (enum finding_kind kind = KIND_FIXED; kind < KINDS; kind++)
		if (view->items[kind].n)
			strv_pushf(arena, &parts, "%zu %s", view->items[kind].n, kinds[kind]);
	return strv_join(arena, &parts, "; ");
}

const char *view_coverage(const struct report_view *view, enum coverage_kind kind)
{
	struct arena *arena = view->arena;
	struct strv stages = { 0 }, parts = { 0 };

	vec_each(entry, &view->result->coverage[kind])
		strv_push_unique(arena, &stages, entry->stage);
	vec_each(stage, &stages) {
		size_t count = 0;

		vec_each(entry, &view->result->coverage[kind])
			count += str_eq(entry->stage, *stage);
		strv_pushf(arena, &parts, "%s %zu", *stage, count);
	}
	return parts.n ? strv_join(arena, &parts, ", ") : NULL;
}

struct strv view_remarks(const struct report_view *view)
{
	struct arena *arena = view->arena;
	struct strv remarks = json_get_strv(arena, view->result->sections, "notes");
	const json_t *waiver;
	size_t i;

	json_array_foreach(view_section(view, "waivers"), i, waiver) {
		bool stale = str_eq(field(waiver, "status"), "stale");

		if (!stale && !str_eq(field(waiver, "status"), "unused"))
			continue;
		strv_pushf(arena, &remarks, "%s: %s waiver of %s for %s in %s: %s",
			   field(waiver, "origin"), field(waiver, "status"), field(waiver, "rule"),
			   field(waiver, "symbol"), field(waiver, "file"),
			   stale ? "there is no such finding; remove it" :
				   "this run did not check that file");
	}
	return remarks;
}

static const char *describe_tool(struct arena *arena, const char *name, const char *version)
{
	return strstr(version, name) ? version : arena_printf(arena, "%s %s", name, version);
}

struct map view_provenance(const struct report_view *view)
{
	const json_t *base = json_object_get(view->run, "base");
	const char *version = json_get_str(view->run, "perfvet"), *name;
	struct arena *arena = view->arena;
	struct strv targets = json_get_strv(arena, view->run, "targets"), configs = { 0 };
	struct strv added = json_get_strv(arena, view->run, "added_targets"), tools = { 0 };
	struct map facts = { 0 };
	json_t *value;

	if (json_get_str(base, "description"))
		map_put(arena, &facts, "base", field(base, "description"));
	if (json_get_str(base, "commit"))
		map_put(arena, &facts, "commit", field(base, "commit"));
	vec_each(target, &targets)
		strv_push(arena, &configs,
			  strchr(*target, ':') ? *target :
						 arena_printf(arena, "%s (small)", *target));
	vec_each(target, &added)
		strv_pushf(arena, &configs, "%s (compiled only)", *target);
	if (configs.n)
		map_put(arena, &facts, "config", strv_join(arena, &configs, ", "));
	strv_push(arena, &tools,
		  describe_tool(arena, "perfvet", version ? version : PERFVET_VERSION));
	json_object_foreach(json_object_get(view->run, "tools"), name, value)
		if (json_is_string(value))
			strv_push(arena, &tools,
				  describe_tool(arena, name, json_string_value(value)));
	map_put(arena, &facts, "tools", strv_join(arena, &tools, "; "));
	return facts;
}

bool view_concerns(const struct report_view *view, unsigned int blamed, unsigned int number)
{
	const struct result *result = view->result;

	if (!view_patch(view, blamed) && result->patches.n)
		blamed = result->patches.at[result->patches.n - 1].number;
	return blamed == number;
}

static bool finding_concerns(const struct report_view *view, const struct finding *finding,
			     unsigned int number)
{
	if (finding_kind(finding) == KIND_FIXED)
		return finding->fixed_by == number;
	return finding->status != STATUS_EXISTING &&
	       view_concerns(view, finding->introduced_by, number);
}

/* Nothing was checked after a patch that did not apply. One whose prose alone failed is a warning. */
static void note_unreached(const struct report_view *view, unsigned int number, struct result *part)
{
	vec_each(finding, &view->result->findings)
		if (rule_is(finding->rule, RULE_ENDS_REVIEW) && finding->introduced_by &&
		    finding->introduced_by < number && finding->severity == SEVERITY_ERROR)
			result_gap(
				part, CAUSE_APPLY_FAILED,
				(struct coverage){ finding_stage(finding), "this patch",
						   .why = arena_printf(view->arena,
								       "patch %u does not apply",
								       finding->introduced_by) });
}

struct report_view *view_narrow(const struct report_view *view, unsigned int number,
				const char *stage)
{
	const struct result *result = view->result;
	struct result *part = result_new(view->arena);

	part->strict = result->strict;
	part->patches = result->patches;
	if (view->run)
		json_object_set(part->sections, "run", (json_t *)view->run);
	vec_each(finding, &result->findings)
		if ((!stage || str_eq(stage, finding_stage(finding))) &&
		    finding_concerns(view, finding, number))
			vec_push(view->arena, &part->findings, *finding);
	for (enum coverage_kind kind = 0; kind < COVERAGE_KINDS; kind++)
		vec_each(entry, &result->coverage[kind])
			if ((!stage || str_eq(stage, entry->stage)) &&
			    (entry->patch == number || !view_patch(view, entry->patch)))
				vec_push(view->arena, &part->coverage[kind], *entry);
	note_unreached(view, number, part);
	return view_new(view->arena, part);
}

enum outcome view_outcome(const struct report_view *view)
{
	if (view->verdict != VERDICT_PASS)
		return view->verdict == VERDICT_FAIL ? OUTCOME_FAIL : OUTCOME_UNCHECKED;
	return view->items[KIND_OPEN].n ? OUTCOME_NOTE : OUTCOME_PASS;
}

struct contract_table view_contracts(const struct report_view *view)
{
	const json_t *entries = view_section(view, "contracts"), *entry;
	struct arena *arena = view->arena;
	struct contract_table table = { 0 };
	struct map counts = { 0 };
	size_t i;

	json_array_foreach(entries, i, entry)
		strv_push_unique(arena, &table.targets, field(entry, "target"));
	json_array_foreach(entries, i, entry) {
		const char *label = arena_printf(arena, "%s (%s)", field(entry, "struct"),
						 field(entry, "contract"));
		const json_t **row = map_get(&table.rows, label);
		size_t column = 0, *count = map_get(&counts, label);

		while (column + 1 < table.targets.n &&
		       !str_eq(table.targets.at[column], field(entry, "target")))
			column++;
		/* One file may hold several contracts on a struct. */
		count = count ? count : arena_array(arena, table.targets.n, sizeof(*count));
		map_put(arena, &counts, label, count);
		if (++count[column] > 1) {
			label = arena_printf(arena, "%s (%s, %zu)", field(entry, "struct"),
					     field(entry, "contract"), count[column]);
			row = map_get(&table.rows, label);
		}
		if (!row) {
			row = arena_array(arena, table.targets.n, sizeof(const json_t *));
			map_put(arena, &table.rows, label, row);
		}
		row[column] = entry;
	}
	return table;
}

const char *contract_basis(struct arena *arena, const json_t *entry)
{
	json_int_t line = json_get_int(entry, "line_size");
	json_int_t alignment = json_get_int(entry, "alignment");

	if (json_get_str(entry, "why") || !line || !alignment)
		return json_get_str(entry, "why");
	return arena_printf(arena, "%lld-byte lines, aligned to %lld (%s)", line, alignment,
			    field(entry, "alignment_from"));
}
