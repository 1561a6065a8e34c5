// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/recipe.h"

#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "kernel/objtree.h"

static char *recipe_path(struct arena *arena, const struct kbuild *kbuild, const char *file)
{
	return arena_printf(arena, "%s/%.*s.o.recipe", kbuild->dir, (int)strlen(file) - 2, file);
}

static bool is_dropped_flag(const char *flag)
{
	return str_eq(flag, "-Werror") || str_starts(flag, "-Wp,-M") ||
	       str_eq(flag, "perfvet-source");
}

static struct recipe *read_recipe(struct kbuild *kbuild, const char *file)
{
	struct arena *arena = kbuild->memo_arena;
	struct recipe *recipe = arena_make(arena, struct recipe);
	struct strv *const sections[] = { &recipe->compiler, &recipe->flags, &recipe->checker_flags,
					  &recipe->module, &recipe->doc_check };
	size_t size, section = 0;
	struct error ignored;
	const char *data = fs_read(arena, recipe_path(arena, kbuild, file), &size, &ignored);

	for (size_t at = 0; data && at < size && section < ARRAY_SIZE(sections);
	     at += strlen(data + at) + 1) {
		if (str_eq(data + at, "@@"))
			section++;
		else if (!is_dropped_flag(data + at))
			strv_push(arena, sections[section], data + at);
	}
	recipe->file = arena_strdup(arena, file);
	return section == ARRAY_SIZE(sections) && recipe->compiler.n ? recipe : NULL;
}

/* The jobserver that the saved environment names is long gone. */
static const char *without_jobs(struct arena *arena, const char *makeflags)
{
	struct buf out = { .arena = arena };

	while (*makeflags) {
		if (str_starts(makeflags, " -j") || str_starts(makeflags, " --jobserver"))
			makeflags += 1 + strcspn(makeflags + 1, " ");
		else
			buf_putc(&out, *makeflags++);
	}
	return buf_str(&out);
}

static bool run_survey(struct kbuild *kbuild, const struct strv *files, struct error *err)
{
	SCRATCH(scratch);
	const char *survey = data_path(scratch, SURVEY_MAKEFILE, err), *saved;
	struct proc make = { 0 };
	size_t size;

	/* Copied, since make could not name it in a folder with spaces. */
	if (!survey || !fs_copy(survey, path_join(scratch, kbuild->dir, "perfvet.mk"), err) ||
	    !fs_write_text(path_join(scratch, kbuild->dir, "perfvet-wanted"),
			   strv_join(scratch, files, " "), err))
		return false;
	vec_each(file, files)
		if (!fs_remove(recipe_path(scratch, kbuild, *file), err))
			return false;
	saved = fs_read(scratch, path_join(scratch, kbuild->dir, ENVIRONMENT_FILE), &size, err);
	if (!saved)
		return false;
	for (const char *at = saved; at < saved + size; at += strlen(at) + 1)
		strv_push(scratch, &make.env,
			  str_starts(at, "MAKEFLAGS=") ? without_jobs(scratch, at) : at);
	strv_add(scratch, &make.argv, "make", "-f",
		 path_join(scratch, kbuild_source(kbuild), "scripts/Makefile.build"), "-f",
		 "perfvet.mk", "obj=.", "need-builtin=1", "need-modorder=1", "perfvet-survey");
	return objtree_run_make(scratch, kbuild, &make, err);
}

static bool is_makefile(const struct kbuild *kbuild, const char *path)
{
	(void)kbuild;
	return path_kind(path) == PATH_MAKEFILE;
}

/* The files whose recipes, or lack of one, still hold. */
static json_t *surveyed_files(struct kbuild *kbuild)
{
	struct hasher hasher;
	struct digest key;

	hasher_init(&hasher, "survey");
	hasher_str(&hasher, json_get_str(kbuild->stamp, "prepare"));
	objtree_hash_overlay(kbuild, &hasher, is_makefile);
	key = hasher_finish(&hasher);
	if (!objtree_stamped(kbuild, "survey", &key)) {
		objtree_stamp(kbuild, "survey", &key);
		json_object_set_new(kbuild->stamp, "surveyed", json_object());
		kbuild->recipes = (struct map){ 0 };
	}
	return json_object_get(kbuild->stamp, "surveyed");
}

static bool can_have_recipe(const char *file)
{
	return path_is_plain(file) && (str_ends(file, ".c") || str_ends(file, ".S"));
}

bool recipe_survey(struct kbuild *kbuild, const struct strv *files, struct error *err)
{
	struct strv unknown = { 0 };
	json_t *surveyed;
	SCRATCH(scratch);

	if (!kbuild_prepare(kbuild, err))
		return false;
	surveyed = surveyed_files(kbuild);
	vec_each(file, files)
		if (can_have_recipe(*file) && !json_object_get(surveyed, *file))
			strv_push(scratch, &unknown, *file);
	if (unknown.n) {
		if (!run_survey(kbuild, &unknown, err))
			return false;
		vec_each(file, &unknown)
			json_object_set_new(surveyed, *file, json_true());
		if (!objtree_seal(kbuild, err))
			return false;
	}
	vec_each(file, files)
		if (can_have_recipe(*file) && !map_has(&kbuild->recipes, *file))
			map_put(kbuild->memo_arena, &kbuild->recipes, *file,
				read_recipe(kbuild, *file));
	return true;
}

const struct recipe *recipe_of(const struct kbuild *kbuild, const char *file)
{
	return map_get(&kbuild->recipes, file);
}

struct strv recipe_command(struct arena *arena, const struct recipe *recipe)
{
	struct strv command = { 0 };

	/* These results have a cache of their own. */
	vec_each(word, &recipe->compiler)
		if (word != recipe->compiler.at || !str_eq(*word, "ccache"))
			strv_push(arena, &command, *word);
	strv_push_all(arena, &command, recipe->flags.at);
	return command;
}

bool recipe_ruled_out(struct arena *arena, struct kbuild *kbuild, const char *file,
		      const char **symbol)
{
	const struct view *view = &kbuild->workspace->view;
	const char *dir = path_dir(arena, file), *name = path_base(file);
	const char *object = arena_printf(arena, "%.*s.o", (int)strlen(name) - 2, name);
	const char *text = view_read(arena, view, path_join(arena, dir, "Kbuild"));
	struct strv lines;
	struct error ignored;

	*symbol = NULL;
	if (path_is_other_arch(file, kbuild->target->arch->folder) || !can_have_recipe(file))
		return true;
	if (!text)
		text = view_read(arena, view, path_join(arena, dir, "Makefile"));
	if (!text || !strstr(text, object))
		return !view_has(view, file);
	if (!kbuild_configure(kbuild, &ignored))
		return false;
	lines = str_lines(arena, text);
	vec_each(line, &lines) {
		struct strv words = str_split(arena, *line, " \t=");
		const char *option = strstr(*line, "-$(CONFIG_");

		if (!strv_has(&words, object))
			continue;
		if (!option)
			return false;
		*symbol = arena_strndup(arena, option + 3, strcspn(option + 3, ":)"));
		if (kbuild_config(kbuild, *symbol))
			return false;
	}
	return *symbol != NULL;
}
