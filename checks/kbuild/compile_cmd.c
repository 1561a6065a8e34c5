// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/compile_cmd.h"

#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "kbuild/objtree.h"
#include "tree/makefile.h"

static char *recipe_name(struct arena *arena, const char *file)
{
	return arena_printf(arena, "%s.recipe", file);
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
	const char *data = objtree_read(arena, kbuild, recipe_name(arena, file), &size, &ignored);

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
	struct tree_writer objects = { .root = kbuild->dir };
	struct proc make = { 0 };
	size_t size;

	/* Copied, since make could not name it in a folder with spaces. */
	if (!survey || !fs_copy(survey, path_join(scratch, kbuild->dir, "perfvet.mk"), err) ||
	    !fs_write_text(path_join(scratch, kbuild->dir, "perfvet-wanted"),
			   strv_join(scratch, files, " "), err))
		return false;
	vec_each(file, files)
		if (!tree_remove(&objects, recipe_name(scratch, *file), err))
			return false;
	saved = objtree_read(scratch, kbuild, ENVIRONMENT_FILE, &size, err);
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

/* A Makefile, whatever one may generate a header from, and a source that has gone. */
static bool is_survey_input(const struct kbuild *kbuild, const char *path)
{
	if (path_is_code(path))
		return !view_has(&kbuild->workspace->view, path);
	return strchr(path, '/') && !str_starts(path, "Documentation/");
}

/* The files whose recipes, or lack of one, still hold. */
static json_t *surveyed_files(struct kbuild *kbuild)
{
	struct hasher hasher;
	struct digest key;

	hasher_init(&hasher, "survey");
	hasher_str(&hasher, json_get_str(kbuild->stamp, "prepare"));
	objtree_hash_overlay(kbuild, &hasher, is_survey_input);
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

bool recipe_ruled_out(struct kbuild *kbuild, const char *file)
{
	SCRATCH(scratch);
	const struct view *view = &kbuild->workspace->view;
	struct strv options;
	struct error ignored;

	if (path_is_other_arch(file, kbuild->target->arch->folder) || !can_have_recipe(file))
		return true;
	if (!view_has(view, file) && !makefile_names(view, file))
		return true;
	options = makefile_options(scratch, view, file);
	if (!options.n || !kbuild_configure(kbuild, &ignored))
		return false;
	vec_each(option, &options)
		if (kbuild_config(kbuild, *option))
			return false;
	return true;
}
