// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/compile_cmd.h"

#include <string.h>
#include <sys/stat.h>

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

/* What survey.mk wrote for @file. Nothing means that the config leaves it out. */
static bool read_command(struct kbuild *kbuild, const char *file, struct error *err)
{
	struct arena *arena = kbuild->obj->memo_arena;
	struct compile_cmd *cmd = arena_make(arena, struct compile_cmd);
	struct strv *const sections[] = { &cmd->compiler, &cmd->flags,	   &cmd->checker_flags,
					  &cmd->module,	  &cmd->doc_check, &cmd->builds,
					  &cmd->missing };
	const char *name = recipe_name(arena, file), *data;
	size_t size, section = 0;
	struct stat status;

	if (lstat(path_join(arena, kbuild->obj->dir, name), &status) != 0) {
		map_put(arena, &kbuild->obj->commands, file, NULL);
		return true;
	}
	data = objtree_read(arena, kbuild, name, &size, err);
	if (!data)
		return false;
	for (size_t at = 0; at < size && section < ARRAY_SIZE(sections);
	     at += strlen(data + at) + 1) {
		if (str_eq(data + at, "@@"))
			section++;
		else if (!is_dropped_flag(data + at))
			strv_push(arena, sections[section], data + at);
	}
	if (section < ARRAY_SIZE(sections) || !cmd->compiler.n)
		return error_set(err, "kbuild gave a damaged command for %s", file);
	cmd->file = arena_strdup(arena, file);
	map_put(arena, &kbuild->obj->commands, file, cmd);
	return true;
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

static bool run_query(struct kbuild *kbuild, const struct strv *files, struct error *err)
{
	SCRATCH(scratch);
	const char *survey = data_path(scratch, SURVEY_MAKEFILE, err), *saved;
	struct tree_writer objects = { .root = kbuild->obj->dir };
	struct proc make = { 0 };
	size_t size;

	/* Copied, since make could not name it in a folder with spaces. */
	if (!survey || !fs_copy(survey, path_join(scratch, kbuild->obj->dir, "perfvet.mk"), err) ||
	    !fs_write_text(path_join(scratch, kbuild->obj->dir, "perfvet-wanted"),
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
static bool is_query_input(const struct kbuild *kbuild, const char *path)
{
	if (path_is_code(path))
		return !view_has(&kbuild->view, path);
	return strchr(path, '/') && !str_starts(path, "Documentation/") &&
	       !str_starts(path_base(path), "Kconfig");
}

/* The files whose commands, or lack of one, still hold. */
static json_t *queried_files(struct kbuild *kbuild)
{
	struct hasher hasher;
	struct digest key;

	hasher_init(&hasher, "survey");
	hasher_str(&hasher, json_get_str(kbuild->obj->stamp, "prepare"));
	hasher_str(&hasher, json_get_str(kbuild->obj->stamp, "config"));
	hasher_str(&hasher, kbuild->obj->id.hex);
	hasher_str(&hasher, kbuild->view.source->id.hex);
	objtree_hash_overlay(kbuild, &hasher, is_query_input);
	key = hasher_finish(&hasher);
	if (!objtree_stamped(kbuild, "survey", &key)) {
		objtree_stamp(kbuild, "survey", &key);
		json_object_set_new(kbuild->obj->stamp, "queried", json_object());
		kbuild->obj->commands = (struct map){ 0 };
	}
	return json_object_get(kbuild->obj->stamp, "queried");
}

static bool can_have_command(const char *file)
{
	return path_is_plain(file) &&
	       (str_ends(file, ".c") || str_ends(file, ".S") || path_kind(file) == PATH_MAKEFILE);
}

bool compile_cmds_query(struct kbuild *kbuild, const struct strv *files, struct error *err)
{
	struct strv unknown = { 0 };
	json_t *queried;
	SCRATCH(scratch);

	if (!kbuild_prepare(kbuild, err))
		return false;
	queried = queried_files(kbuild);
	vec_each(file, files)
		if (can_have_command(*file) && !json_object_get(queried, *file))
			strv_push(scratch, &unknown, *file);
	if (unknown.n) {
		if (!run_query(kbuild, &unknown, err))
			return false;
		vec_each(file, &unknown)
			json_object_set_new(queried, *file, json_true());
		if (!objtree_seal(kbuild, err))
			return false;
	}
	vec_each(file, files)
		if (can_have_command(*file) && !map_has(&kbuild->obj->commands, *file) &&
		    !read_command(kbuild, *file, err))
			return false;
	return true;
}

const struct compile_cmd *compile_cmd_of(const struct kbuild *kbuild, const char *file)
{
	return map_get(&kbuild->obj->commands, file);
}

struct strv compile_cmd_argv(struct arena *arena, const struct compile_cmd *cmd)
{
	struct strv command = { 0 };

	/* These results have a cache of their own. */
	vec_each(word, &cmd->compiler)
		if (word != cmd->compiler.at || !str_eq(*word, "ccache"))
			strv_push(arena, &command, *word);
	strv_push_all(arena, &command, cmd->flags.at);
	return command;
}

bool kbuild_rules_out(struct kbuild *kbuild, const char *file)
{
	SCRATCH(scratch);
	const struct view *view = &kbuild->view;
	struct strv options;
	struct error ignored;

	if (path_is_other_arch(file, kbuild->obj->target->arch->folder) || !can_have_command(file))
		return true;
	if (path_kind(file) == PATH_MAKEFILE)
		return false;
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
