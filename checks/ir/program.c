// SPDX-License-Identifier: GPL-2.0-only
#include "ir/program.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "csrc/token.h"
#include "kbuild/compile_cmd.h"
#include "kbuild/unit.h"
#include "tree/makefile.h"
#include "tree/paths.h"
#include "tree/view.h"

/* A name with more definitions than this is too common to compile them all. */
#define MAX_DEFINERS 8

bool ir_available(const struct kbuild *kbuild)
{
	return kbuild_config(kbuild, "CONFIG_CC_IS_GCC") != NULL;
}

static struct strv dump_command(struct arena *arena, const struct compile_cmd *cmd)
{
	struct strv all = compile_cmd_argv(arena, cmd), argv = { 0 };

	vec_each(word, &all)
		if (!str_starts(*word, "-g"))
			strv_push(arena, &argv, *word);
	strv_add(arena, &argv, "-w", IR_FLAGS);
	return argv;
}

static bool fail(struct ir_program *program, enum cause cause)
{
	program->cause = cause;
	return false;
}

static const char *first_error(struct arena *arena, const char *output)
{
	const char *error = strstr(output, "error: ");

	while (error && error > output && error[-1] != '\n')
		error--;
	error = error ? error : output;
	return arena_strndup(arena, error, strcspn(error, "\n"));
}

static bool take_unit(struct ir_program *program, const struct unit *unit, struct error *err)
{
	struct ir_file *file = NULL;
	const char *dump;

	if (unit->trouble || unit->failed) {
		error_format(err, "%s does not compile: %s", unit->file,
			     unit->trouble ? unit->trouble :
					     first_error(program->arena, unit->output));
		return fail(program, unit->trouble ? CAUSE_TOOL_FAILED : CAUSE_BUILD_FAILED);
	}
	if (!unit->left_out) {
		dump = fs_read(program->arena, unit->object, NULL, err);
		file = dump ? ir_file_new(program->arena, unit->file, dump) : NULL;
		if (!file || (program->accept && !program->accept(program->context, file, err)))
			return fail(program, CAUSE_TOOL_FAILED);
	}
	map_put(program->arena, &program->files, unit->file, file);
	return true;
}

static bool compile(struct ir_program *program, struct strv *paths, struct error *err)
{
	SCRATCH(scratch);
	const struct file_tool tool = { dump_command, program->header, .makes_object = true,
					.dump = IR_DUMP };
	struct units units = { 0 };

	strv_sort(paths);
	vec_each(path, paths)
		if (!map_has(&program->files, *path))
			*vec_add(scratch, &units) = (struct unit){ *path, .tool = &tool };
	if (units.n && !units_run(scratch, program->kbuild, &units, err))
		return fail(program, CAUSE_NONE);
	vec_each(unit, &units)
		if (!take_unit(program, unit, err))
			return false;
	return true;
}

static bool is_static(const struct token *name)
{
	for (name--; name->kind && !token_is(name, ";") && !token_is(name, "}"); name--)
		if (token_is(name, "static"))
			return true;
	return false;
}

/* @path, unless a file beside it includes it, as build_policy.c does most of the scheduler. */
static const char *unit_of(struct ir_program *program, const char *path)
{
	SCRATCH(scratch);
	const struct view *view = kbuild_view(program->kbuild);
	const char *dir = path_dir(scratch, path);
	const char *line = arena_printf(scratch, "include \"%s\"", path_base(path));
	struct strv names = { 0 };

	if (!makefile_names(view, path))
		fs_list(scratch, path_join(scratch, kbuild_source(program->kbuild), dir), &names,
			NULL);
	vec_each(name, &names) {
		const char *other = path_join(scratch, dir, *name);
		const char *text = str_ends(other, ".c") ? view_read(scratch, view, other) : NULL;

		if (text && strstr(text, line))
			return arena_strdup(program->arena, other);
	}
	return arena_strdup(program->arena, path);
}

/* Adds @path to the list in @wanted of each function that it defines. */
static void note_definitions(struct ir_program *program, const char *path, const struct map *wanted,
			     bool static_too)
{
	SCRATCH(scratch);
	const char *text = view_read(scratch, kbuild_view(program->kbuild), path);
	struct tokens tokens = { 0 };
	bool mentioned = false;

	vec_each(entry, &wanted->entries)
		mentioned = mentioned || (text && word_find(text, entry->key));
	if (mentioned)
		tokens_read(scratch, text, &tokens);
	vec_each(token, &tokens.code) {
		const struct token *name = token->kind ? token_function(token) : NULL;

		if (name && map_has(wanted, name->text) && (static_too || !is_static(name)))
			strv_push_unique(program->arena, map_get(wanted, name->text),
					 unit_of(program, path));
	}
}

static bool search_tree_for(struct ir_program *program, const struct map *wanted, bool static_too,
			    struct error *err)
{
	SCRATCH(scratch);
	struct strv names = { 0 }, paths;

	vec_each(entry, &wanted->entries)
		strv_push(scratch, &names, entry->key);
	strv_sort(&names);
	if (!view_search(scratch, program->cache, kbuild_view(program->kbuild),
			 arena_printf(scratch, "^([A-Za-z_].*[ *])?(%s) ?\\(",
				      strv_join(scratch, &names, "|")),
			 (const char *const[]){ "*.c", NULL }, &paths, err))
		return fail(program, CAUSE_TOOL_FAILED);
	vec_each(path, &paths)
		if (path_kind(*path) == PATH_C &&
		    !path_is_other_arch(*path, kbuild_target(program->kbuild)->arch->folder))
			note_definitions(program, *path, wanted, static_too);
	return true;
}

/* Those of .near, and the files beside the ones that were compiled. */
static struct strv near_files(struct arena *arena, const struct ir_program *program)
{
	struct strv files = { 0 };
	struct map folders = { 0 };

	strv_append(arena, &files, &program->near);
	vec_each(entry, &program->files.entries)
		map_put(arena, &folders, path_dir(arena, entry->key), NULL);
	vec_each(folder, &folders.entries) {
		struct strv names = { 0 };

		fs_list(arena, path_join(arena, kbuild_source(program->kbuild), folder->key),
			&names, NULL);
		vec_each(name, &names)
			if (str_ends(*name, ".c"))
				strv_push(arena, &files, path_join(arena, folder->key, *name));
	}
	strv_sort(&files);
	return files;
}

static void search_near(struct ir_program *program, const struct map *wanted, bool static_too)
{
	SCRATCH(scratch);
	struct strv files = wanted->entries.n ? near_files(scratch, program) : (struct strv){ 0 };

	vec_each(file, &files)
		note_definitions(program, *file, wanted, static_too);
}

bool ir_load_callees(struct ir_program *program, const struct strv *names, bool far, bool *grew,
		     struct error *err)
{
	struct arena *arena = program->arena;
	struct map fresh = { 0 }, distant = { 0 };
	struct strv paths = { 0 };

	vec_each(name, names) {
		if (map_has(&program->definers, *name))
			continue;
		map_put(arena, &fresh, *name, arena_make(arena, struct strv));
		map_put(arena, &program->definers, *name, map_get(&fresh, *name));
	}
	search_near(program, &fresh, false);
	vec_each(name, names) {
		const struct strv *files = map_get(&program->definers, *name);

		if (far && !files->n && !map_has(&program->searched, *name)) {
			map_put(arena, &program->searched, *name, NULL);
			map_put(arena, &distant, *name, files);
		}
	}
	if (distant.entries.n && !search_tree_for(program, &distant, false, err))
		return false;
	vec_each(name, names) {
		const struct strv *files = map_get(&program->definers, *name);

		*grew |= files->n && (map_has(&fresh, *name) || map_has(&distant, *name));
		if (files->n <= MAX_DEFINERS)
			strv_append(arena, &paths, files);
	}
	return compile(program, &paths, err);
}

const struct ir_function *ir_callee(const struct ir_program *program,
				    const struct ir_function *caller, const char *name)
{
	const struct ir_function *best = ir_function_in(caller->file, name);
	const struct strv *paths = map_get(&program->definers, name);

	for (size_t i = 0; paths && i < paths->n && (!best || best->weak); i++) {
		const struct ir_file *file = map_get(&program->files, paths->at[i]);
		const struct ir_function *other = file ? ir_function_in(file, name) : NULL;

		best = other ? other : best;
	}
	return best;
}

/* A function of a header has a body in each file that calls it. */
static void add_caller(struct ir_program *program, const char *name, struct strv *paths)
{
	SCRATCH(scratch);
	struct strv files = near_files(scratch, program);

	vec_each(file, &files) {
		const char *text = view_read(scratch, kbuild_view(program->kbuild), *file);

		if (text && word_find(text, name) && !kbuild_rules_out(program->kbuild, *file)) {
			strv_push(program->arena, paths, arena_strdup(program->arena, *file));
			return;
		}
	}
}

static const struct ir_function *only_body(struct ir_program *program, const char *name,
					   struct strv *paths, struct error *err)
{
	const struct ir_function *found = NULL;

	if (!compile(program, paths, err))
		return NULL;
	vec_each(path, paths) {
		const struct ir_file *file = map_get(&program->files, *path);
		const struct ir_function *function = file ? ir_function_in(file, name) : NULL;

		if (function && found && !found->weak && !function->weak) {
			program->cause = CAUSE_NOT_FOUND;
			return error_null(err, "%s() is in %s and in %s; write FILE:%s", name,
					  ir_file_path(found->file), *path, name);
		}
		found = function && (!found || found->weak) ? function : found;
	}
	if (found)
		return found;
	program->cause = CAUSE_OTHER_CONFIG;
	return error_null(err,
			  "this config compiles no %s() in %s; name one that does with --target",
			  name, strv_join(program->arena, paths, " or "));
}

const struct ir_function *ir_load_function(struct ir_program *program, const char *spec,
					   struct error *err)
{
	struct arena *arena = program->arena;
	const char *colon = strrchr(spec, ':'), *name = colon ? colon + 1 : spec;
	struct strv paths = { 0 };
	struct map wanted = { 0 };

	map_put(arena, &wanted, name, &paths);
	program->cause = CAUSE_NOT_FOUND;
	if (!*name || name[word_length(name)])
		return error_null(err, "'%s' is neither FUNCTION nor FILE:FUNCTION", spec);
	if (colon) {
		strv_push(arena, &paths,
			  path_normal(arena, arena_strndup(arena, spec, (size_t)(colon - spec))));
		if (!view_has(kbuild_view(program->kbuild), paths.at[0]))
			return error_null(err, "this kernel has no file %s", paths.at[0]);
		paths.at[0] = unit_of(program, paths.at[0]);
		return only_body(program, name, &paths, err);
	}
	vec_each(entry, &program->files.entries)
		if (entry->value && ir_function_in(entry->value, name))
			strv_push(arena, &paths, entry->key);
	if (paths.n == 1 && !ir_function_in(map_get(&program->files, paths.at[0]), name)->weak)
		return only_body(program, name, &paths, err);
	paths = (struct strv){ 0 };
	search_near(program, &wanted, true);
	if (!paths.n && !search_tree_for(program, &wanted, true, err))
		return NULL;
	if (!paths.n)
		add_caller(program, name, &paths);
	if (!paths.n)
		return error_null(
			err,
			"no C file defines %s(); if a header does, write FILE:%s with a file that calls it",
			name, name);
	if (paths.n > MAX_DEFINERS)
		return error_null(err, "%zu files define a %s(); write FILE:%s", paths.n, name,
				  name);
	return only_body(program, name, &paths, err);
}
