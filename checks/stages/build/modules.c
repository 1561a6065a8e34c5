// SPDX-License-Identifier: GPL-2.0-only
#include "stages/build/modules.h"

#include <string.h>

#include "base/str.h"
#include "base/word.h"
#include "kbuild/modpost.h"
#include "kbuild/symbol.h"

/* Of a larger module, only the parts with its licence and imports are added. */
#define MAX_WHOLE_MODULE 8

struct best_line {
	const char *file;
	unsigned int line, score;
};

/* modpost names symbols and no line. The best line has one of them, in a function that is another. */
static void find_place(struct symbol_check *check, const struct unit *unit, const char *message,
		       struct best_line *best)
{
	SCRATCH(scratch);
	const char *text = view_read(scratch, kbuild_view(check->found->kbuild), unit->file);
	struct strv words = str_split(scratch, message, " '\"[]():,.!"), names = { 0 };
	struct strv lines = str_lines(scratch, text ? text : "");

	vec_each(word, &words) {
		json_int_t line = json_get_int(json_object_get(unit->undefined, *word), "line");

		if (line && best->score < UINT8_MAX)
			*best = (struct best_line){ unit->file, (unsigned int)line, UINT8_MAX };
		if (strchr(*word, '_'))
			strv_push_unique(scratch, &names, *word);
	}
	for (unsigned int number = 1; number <= lines.n; number++) {
		const char *line = lines.at[number - 1], *holder;
		unsigned int score = 0;

		if (is_word_char(*line) && str_ends(line, ");") &&
		    !str_starts_any(line, "MODULE_", "EXPORT_"))
			continue;
		vec_each(name, &names)
			score += word_find(line, *name) != NULL;
		holder = score ? symbol_at(scratch, &lines, number) : NULL;
		score += holder && strv_has(&names, holder) && !word_find(line, holder);
		if (score > best->score)
			*best = (struct best_line){ unit->file, number, score };
	}
}

static bool is_wanted_part(const struct view *view, const struct unit *first, const char *source)
{
	SCRATCH(scratch);
	const char *text = view_read(scratch, view, source);

	return text && (first->module.n <= MAX_WHOLE_MODULE || strstr(text, "MODULE_LICENSE") ||
			strstr(text, "MODULE_DESCRIPTION") || strstr(text, "MODULE_IMPORT_NS"));
}

static struct strv other_parts(struct symbol_check *check, const struct unit *first)
{
	struct arena *arena = check->providers.arena;
	struct strv sources = { 0 };

	vec_each(object, &first->module) {
		const char *source =
			arena_printf(arena, "%.*sc", (int)strlen(*object) - 1, *object);

		if (is_wanted_part(kbuild_view(check->found->kbuild), first, source))
			strv_push(arena, &sources, source);
	}
	return sources;
}

static bool add_parts(struct symbol_check *check, struct units *parts, struct strv sources,
		      struct error *err)
{
	struct arena *arena = check->providers.arena;
	struct units more = { 0 };

	vec_each(source, &sources) {
		bool wanted = true;

		vec_each(part, parts)
			wanted &= !str_eq(part->file, *source);
		if (wanted)
			*vec_add(arena, &more) =
				(struct unit){ *source, .tool = parts->at[0].tool };
	}
	if (more.n && !units_run(arena, check->providers.kbuild, &more, err))
		return false;
	vec_each(unit, &more) {
		if (unit->left_out)
			continue;
		if (tool_answered(check->found, unit) && unit->failed)
			tool_cover(check->found, unit->file, CAUSE_BUILD_FAILED,
				   "it does not compile, so modpost cannot read its module");
		vec_push(arena, parts, *unit);
	}
	return true;
}

static bool check_parts(struct symbol_check *check, struct units *parts, struct error *err)
{
	struct arena *arena = check->providers.arena;
	struct modpost_job job = { .module = parts->at[0].module_name };
	struct buf symvers = { .arena = arena };
	struct map lines = { 0 };

	check->init_files = (struct strv){ 0 };
	if (!add_parts(check, parts, other_parts(check, parts->at), err))
		return false;
	vec_each(part, parts)
		if (part->object && !symbols_check(check, part, &lines, err))
			return false;
	if (!add_parts(check, parts, check->init_files, err))
		return false;
	vec_each(part, parts)
		strv_add(arena, &job.objects, part->object);
	if (job.objects.n < parts->n || !modpost_exists(check->providers.kbuild))
		return true;
	vec_each(line, &lines.entries)
		buf_puts(&symvers, line->value);
	job.symvers = buf_str(&symvers);
	if (!modpost_run(arena, check->providers.kbuild, &job, err))
		return false;
	if (job.trouble)
		tool_cover(check->found, parts->at[0].file, CAUSE_TOOL_FAILED, job.trouble);
	vec_each(said, &job.said) {
		struct best_line place = { .file = parts->at[0].file };

		vec_each(part, parts)
			find_place(check, part, said->message, &place);
		said->line = place.line;
		said->message = arena_printf(arena, "modpost: %s", said->message);
		tool_diagnostic_add(check->found, said->error ? "build-error" : "build-warning",
				    place.file, said);
	}
	return true;
}

bool modules_check(struct symbol_check *check, struct error *err)
{
	struct arena *arena = check->providers.arena;
	struct map wholes = { 0 };

	/* Built-in objects go one by one, each with the __init code that it newly calls. */
	vec_each(unit, check->units) {
		const char *name = unit->module.n ? unit->module.at[0] : unit->file;

		if (!unit->tool->makes_object || unit->left_out)
			continue;
		if (!map_has(&wholes, name))
			map_put(arena, &wholes, name, arena_make(arena, struct units));
		vec_push(arena, (struct units *)map_get(&wholes, name), *unit);
	}
	vec_each(whole, &wholes.entries)
		if (!check_parts(check, whole->value, err))
			return false;
	return true;
}
