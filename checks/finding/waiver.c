// SPDX-License-Identifier: GPL-2.0-only
#include "finding/waiver.h"

#include <string.h>

#include "base/fs.h"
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
	const char *unmarked = str_after(text, "\xef\xbb\xbf");
	struct strv lines = str_lines(arena, unmarked ? unmarked : text);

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
	size_t size;
	const char *text = fs_read_input(arena, path, "a waiver file", INPUT_LIMIT, &size, err);

	if (text && strlen(text) != size)
		return error_set(err, "%s: not a text file; save the waivers as UTF-8", path);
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

static bool matches(const struct waiver *waiver, const struct finding *finding)
{
	return str_eq(waiver->rule, finding->rule) &&
	       str_eq(waiver->file, finding->file ? finding->file : NONE) &&
	       str_eq(waiver->symbol, finding->symbol ? finding->symbol : NONE);
}

/* What becomes of a waiver that matches nothing. NULL if its stage did not run. */
static const char *idle_status(const struct waiver *waiver, const struct result *result)
{
	const char *stage = rule_find(waiver->rule)->stage, *status = NULL;
	const json_t *contract;
	size_t i;

	vec_each(gap, &result->coverage[UNCHECKED])
		if (str_eq(gap->stage, stage) && (!gap->file || str_eq(gap->file, waiver->file)))
			return "unused";
	vec_each(entry, &result->coverage[CHECKED]) {
		if (!str_eq(entry->stage, stage))
			continue;
		if (str_eq(entry->file, waiver->file) || str_eq(entry->what, waiver->file) ||
		    str_eq(waiver->file, NONE))
			return "stale";
		status = "unused";
	}
	json_array_foreach(json_object_get(result->sections, "contracts"), i, contract)
		if (str_eq(stage, "layout") &&
		    str_eq(json_get_str(contract, "struct"), waiver->symbol))
			return "stale";
	return status;
}

static int status_rank(const json_t *entry)
{
	const char *status = json_get_str(entry, "status");

	return str_eq(status, "used") ? 2 : str_eq(status, "stale");
}

static bool same_waiver(const json_t *left, const json_t *right)
{
	static const char *const keys[] = { "rule", "file", "symbol" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (!str_eq(json_get_str(left, keys[i]), json_get_str(right, keys[i])))
			return false;
	return true;
}

void waivers_record(struct result *result, const json_t *entry)
{
	json_t *entries = json_object_get(result->sections, "waivers"), *known;
	size_t i;

	json_array_foreach(entries, i, known) {
		if (!same_waiver(known, entry))
			continue;
		if (status_rank(entry) > status_rank(known))
			json_array_set_new(entries, i, json_deep_copy(entry));
		return;
	}
	result_append(result, "waivers", json_deep_copy(entry));
}

static const char *apply(const struct waiver *waiver, struct result *result)
{
	bool used = false;

	vec_each(finding, &result->findings) {
		/* Once the series has fixed the fault, its waiver should go too. */
		if (!matches(waiver, finding) || (finding->status == STATUS_FIXED &&
						  !finding_fails(finding) && !finding->waived))
			continue;
		finding->waived = arena_strdup(result->arena, waiver->reason);
		used = true;
	}
	return used ? "used" : idle_status(waiver, result);
}

void waivers_apply(const struct waivers *waivers, struct result *result)
{
	vec_each(waiver, &waivers->list) {
		const char *status = rule_find(waiver->rule) ? apply(waiver, result) : NULL;
		json_t *entry;

		if (!status)
			continue;
		entry = json_pack("{s:s, s:o, s:o, s:o, s:o, s:s}", "rule", waiver->rule, "file",
				  json_text(waiver->file), "symbol", json_text(waiver->symbol),
				  "reason", json_text(waiver->reason), "origin",
				  json_text(waiver->origin), "status", status);
		waivers_record(result, entry);
		json_decref(entry);
	}
}
