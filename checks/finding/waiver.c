// SPDX-License-Identifier: GPL-2.0-only
#include "finding/waiver.h"

#include <string.h>

#include "base/fs.h"
#include "base/map.h"
#include "base/str.h"

#define BLANKS " \t"
#define NONE "-"

/* Takes a word, or a text in double quotes, off the front of @line. NULL if there is none. */
static const char *take_field(struct arena *arena, const char **line)
{
	const char *start = *line + strspn(*line, BLANKS);
	bool quoted = *start == '"';
	size_t length = strcspn(start + quoted, quoted ? "\"" : BLANKS);

	start += quoted;
	if (!length || (quoted && !start[length]))
		return NULL;
	*line = start + length + quoted;
	return arena_strndup(arena, start, length);
}

static bool parse_line(struct arena *arena, const char *line, struct waiver *waiver,
		       struct error *err)
{
	waiver->rule = take_field(arena, &line);
	waiver->file = take_field(arena, &line);
	waiver->symbol = take_field(arena, &line);
	waiver->reason = str_trim(arena, line);
	if (!waiver->rule || !waiver->file || !waiver->symbol)
		return error_set(err, "a waiver is RULE FILE SYMBOL REASON, on one line");
	if (rule_is(waiver->rule, RULE_ENDS_REVIEW))
		return error_set(err, "apply-failed cannot be waived, as nothing after it is "
				      "checked; rebase the patch");
	if (!*waiver->reason)
		return error_set(err, "the waiver has no reason; write one after the symbol");
	waiver->file = path_normal(arena, waiver->file);
	return true;
}

bool waivers_parse(struct arena *arena, const char *name, const char *text, struct waivers *waivers,
		   struct error *err)
{
	struct strv lines = str_lines(arena, text);

	for (size_t i = 0; i < lines.n; i++) {
		const char *line = str_trim(arena, lines.at[i]);
		struct waiver waiver = { .origin = arena_printf(arena, "%s:%zu", name, i + 1) };

		if (!*line || *line == '#')
			continue;
		if (!parse_line(arena, line, &waiver, err))
			return error_prefix(err, "%s", waiver.origin);
		vec_push(arena, &waivers->list, waiver);
	}
	return true;
}

bool waivers_load(struct arena *arena, const char *path, struct waivers *waivers, struct error *err)
{
	const char *text = fs_read_text(arena, path, "a waiver file", err);

	return text && waivers_parse(arena, path, text, waivers, err);
}

bool waivers_check(const struct waivers *waivers, struct error *err)
{
	vec_each(waiver, &waivers->list)
		if (!rule_find(waiver->rule))
			return error_set(
				err,
				"%s: there is no rule '%s'; 'perfvet explain' lists them, and one of your own needs --cocci",
				waiver->origin, waiver->rule);
	return true;
}

/* A waiver is one line, so no field of it holds a line feed. */
static const char *key_of(struct arena *arena, const char *rule, const char *file,
			  const char *symbol)
{
	return arena_printf(arena, "%s\n%s\n%s", rule ? rule : NONE, file ? file : NONE,
			    symbol ? symbol : NONE);
}

/* What a run covered, as sets of key_of(): a stage, and a file, a struct or nothing. */
struct waiver_scope {
	struct arena *arena;
	struct map gaps, checked;
};

static void scope_add(struct waiver_scope *scope, struct map *set, const char *stage,
		      const char *file, const char *symbol)
{
	map_put(scope->arena, set, key_of(scope->arena, stage, file, symbol), NULL);
}

static bool scope_has(const struct waiver_scope *scope, const struct map *set, const char *stage,
		      const char *file, const char *symbol)
{
	return map_has(set, key_of(scope->arena, stage, file, symbol));
}

static struct waiver_scope scope_of(struct arena *arena, const struct result *result)
{
	struct waiver_scope scope = { .arena = arena };
	const json_t *contract;
	size_t i;

	vec_each(gap, &result->coverage[UNCHECKED])
		scope_add(&scope, &scope.gaps, gap->stage, gap->file, NULL);
	vec_each(entry, &result->coverage[CHECKED]) {
		scope_add(&scope, &scope.checked, entry->stage, NULL, NULL);
		scope_add(&scope, &scope.checked, entry->stage, entry->file, NULL);
		scope_add(&scope, &scope.checked, entry->stage, entry->what, NULL);
	}
	json_array_foreach(json_object_get(result->sections, "contracts"), i, contract)
		scope_add(&scope, &scope.checked, "layout", "", json_get_str(contract, "struct"));
	return scope;
}

/* What becomes of a waiver that matches nothing. NULL if its stage did not run. */
static const char *idle_status(const struct waiver_scope *scope, const struct waiver *waiver,
			       const char *stage)
{
	if (scope_has(scope, &scope->gaps, stage, NULL, NULL) ||
	    scope_has(scope, &scope->gaps, stage, waiver->file, NULL))
		return "unused";
	if (scope_has(scope, &scope->checked, stage, waiver->file, NULL) ||
	    scope_has(scope, &scope->checked, stage, "", waiver->symbol))
		return "stale";
	return scope_has(scope, &scope->checked, stage, NULL, NULL) ? "unused" : NULL;
}

static int status_rank(const json_t *entry)
{
	const char *status = json_get_str(entry, "status");

	return str_eq(status, "used") ? 2 : str_eq(status, "stale");
}

static void keep_best(struct arena *arena, struct map *best, const json_t *entries)
{
	const json_t *entry;
	size_t i;

	json_array_foreach(entries, i, entry) {
		const char *key =
			key_of(arena, json_get_str(entry, "rule"), json_get_str(entry, "file"),
			       json_get_str(entry, "symbol"));
		const json_t *known = map_get(best, key);

		if (!known || status_rank(entry) > status_rank(known))
			map_put(arena, best, key, entry);
	}
}

void waivers_record(struct result *result, const json_t *entries)
{
	SCRATCH(scratch);
	struct map best = { 0 };
	json_t *all;

	if (!json_array_size(entries))
		return;
	keep_best(scratch, &best, json_object_get(result->sections, "waivers"));
	keep_best(scratch, &best, entries);
	all = json_array();
	vec_each(entry, &best.entries)
		json_array_append(all, entry->value);
	json_object_set_new(result->sections, "waivers", all);
}

/* Returns the set of the keys that waive a finding. */
static struct map waive_findings(struct arena *arena, const struct waivers *waivers,
				 struct result *result)
{
	struct map reasons = { 0 }, used = { 0 };

	vec_each(waiver, &waivers->list)
		if (rule_find(waiver->rule))
			map_put(arena, &reasons,
				key_of(arena, waiver->rule, waiver->file, waiver->symbol),
				waiver->reason);
	vec_each(finding, &result->findings) {
		const char *key = key_of(arena, finding->rule, finding->file, finding->symbol);
		const char *reason = map_get(&reasons, key);

		/* Once the series has fixed the fault, its waiver should go too. */
		if (!reason || (finding->status == STATUS_FIXED && !finding_fails(finding) &&
				!finding->waived))
			continue;
		finding->waived = arena_strdup(result->arena, reason);
		map_put(arena, &used, key, NULL);
	}
	return used;
}

void waivers_apply(const struct waivers *waivers, struct result *result)
{
	SCRATCH(scratch);
	const struct map used = waive_findings(scratch, waivers, result);
	const struct waiver_scope scope = scope_of(scratch, result);
	json_t *entries = json_keep(scratch, json_array());

	vec_each(waiver, &waivers->list) {
		const struct rule *rule = rule_find(waiver->rule);
		const char *status = "used";

		if (!map_has(&used, key_of(scratch, waiver->rule, waiver->file, waiver->symbol)))
			status = rule ? idle_status(&scope, waiver, rule->stage) : NULL;
		if (status)
			json_array_append_new(
				entries, json_pack("{s:s, s:o, s:o, s:o, s:o, s:s}", "rule",
						   waiver->rule, "file", json_text(waiver->file),
						   "symbol", json_text(waiver->symbol), "reason",
						   json_text(waiver->reason), "origin",
						   json_text(waiver->origin), "status", status));
	}
	waivers_record(result, entries);
}
