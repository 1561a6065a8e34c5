// SPDX-License-Identifier: GPL-2.0-only
#include "configs/required_files.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "configs/blocks.h"
#include "configs/includers.h"
#include "tree/makefile.h"

#define MAKEFILE_SAMPLE 4
#define FEW_INCLUDERS 24

struct changed_block {
	struct required_file *required;
	const char *file, *conditions;
	unsigned int step;
};

struct requirements {
	struct arena *arena;
	const struct build_plan *plan;
	struct required_files *files;
	struct map by_file; /* by its present name */
	VEC(struct changed_block) blocks;
};

static struct required_file *require(struct requirements *list, const char *file,
				     enum urgency urgency)
{
	struct arena *arena = list->arena;
	struct required_file *required = map_get(&list->by_file, file);

	if (!required) {
		required = arena_make(arena, struct required_file);
		required->file = file;
		required->kind = scope_kind(list->plan->scope, file);
		required->step = list->plan->scope->tip;
		required->claimed = arena_array(arena, list->plan->scope->tip + 1, sizeof(bool));
		strv_push(arena, &required->names, file);
		strv_push(arena, &required->blocks, "");
		map_put(arena, &list->by_file, file, required);
		vec_push(arena, list->files, required);
	}
	if (urgency > required->urgency)
		required->urgency = urgency;
	required->anchor = required->file;
	return required;
}

static void note_blocks(struct requirements *list, struct required_file *required,
			unsigned int step, const struct change *change)
{
	SCRATCH(scratch);
	struct view view = scope_view(list->plan->scope, step);
	const char *text = view_read(scratch, &view, change->path);
	struct blocks blocks = blocks_scan(scratch, text ? text : "");
	struct strv seen = { 0 };

	vec_each(range, &change->lines) {
		/* Where lines were only removed, the line before them is in the same block. */
		size_t first = range->count || range->first < 2 ? range->first : range->first - 1;

		for (size_t line = first; line < first + (range->count ? range->count : 1); line++)
			if (line && line <= blocks.lines.n && blocks.lines.at[line - 1].block &&
			    (blocks.lines.at[line - 1].code || !range->count))
				strv_push_unique(
					scratch, &seen,
					blocks.all.at[blocks.lines.at[line - 1].block].conditions);
	}
	vec_each(conditions, &seen)
		*vec_add(list->arena, &list->blocks) =
			(struct changed_block){ required, change->path,
						arena_strdup(list->arena, *conditions), step };
}

static void note_code(struct requirements *list, unsigned int step, const struct change *change)
{
	struct required_file *required =
		require(list, change->old_path ? change->old_path : change->path, REQUIRED_TOUCHED);

	required->claimed[step] = true;
	required->is_new |= !change->old_path;
	if (!str_eq(required->file, change->path))
		map_put(list->arena, &list->by_file, required->file, NULL);
	if (!change->path) {
		required->step = step - 1;
		required->urgency = REQUIRED_OPTIONAL;
		return;
	}
	required->anchor = required->file = change->path;
	strv_push_unique(list->arena, &required->names, required->file);
	map_put(list->arena, &list->by_file, required->file, required);
	note_blocks(list, required, step, change);
}

/* A second entry for the same file, to be placed in the tree as it is at @step. */
static struct required_file *require_also_at(struct requirements *list,
					     const struct required_file *like, const char *file,
					     unsigned int step)
{
	struct required_file *required = arena_make(list->arena, struct required_file);

	*required = *like;
	required->anchor = required->file = file;
	required->step = step;
	required->blocks = (struct strv){ 0 };
	strv_push(list->arena, &required->blocks, "");
	vec_push(list->arena, list->files, required);
	return required;
}

static bool claimed_before(const struct required_file *required, unsigned int step)
{
	while (step-- > 1)
		if (required->claimed[step])
			return true;
	return false;
}

static void require_sources(struct requirements *list, unsigned int step, const struct strv *files,
			    bool kconfig)
{
	struct view before = scope_view(list->plan->scope, step - 1);

	vec_each(file, files) {
		struct required_file *required = require(list, *file, REQUIRED_OPTIONAL);

		/* A config that has the file only from now on says nothing of the earlier edits. */
		if (kconfig && required->urgency == REQUIRED_TOUCHED && !required->is_new &&
		    claimed_before(required, step) && view_has(&before, *file))
			require_also_at(list, required, *file, step - 1);
		required->claimed[step] = true;
		required->reconfigured |= kconfig;
	}
}

/*
 * A changed line of a Makefile is tested by compiling what it names, and one of a Kconfig file by
 * compiling what its option builds. A line that names nothing, such as flags, gets a sample.
 */
static void note_build_file(struct requirements *list, unsigned int step,
			    const struct change *change)
{
	struct arena *arena = list->arena;
	struct view view = scope_view(list->plan->scope, step);
	const char *text = view_read(arena, &view, change->path),
		   *dir = path_dir(arena, change->path);
	struct strv lines = str_lines(arena, text ? text : ""), files = { 0 };
	bool kconfig = str_starts(path_base(change->path), "Kconfig");

	vec_each(range, &change->lines) {
		size_t end = range->first + (range->count ? range->count : kconfig);

		for (size_t line = range->first; line && line < end && line <= lines.n; line++) {
			if (kconfig)
				makefile_option_sources(arena, &view, dir,
							kconfig_option_at(arena, &lines, line),
							&files);
			else
				makefile_line_reach(arena, &view, dir, lines.at[line - 1], &files);
		}
	}
	if (!files.n && path_kind(change->path) == PATH_MAKEFILE) {
		for (size_t i = 0; i < lines.n && files.n < MAKEFILE_SAMPLE; i++)
			makefile_line_sources(arena, &view, dir, lines.at[i], &files);
		files.n = files.n < MAKEFILE_SAMPLE ? files.n : MAKEFILE_SAMPLE;
	}
	require_sources(list, step, &files, kconfig);
}

/* A deleted Makefile too: its parent may still lead make to that folder. */
static void require_reading(struct requirements *list, unsigned int step, const char *path)
{
	if (path && list->plan->compiles && path_is_build_file(path))
		require(list, path, REQUIRED_BUILD_FILE)->claimed[step] = true;
}

static bool has_block(const struct build_plan *plan, const struct required_file *required,
		      const char *conditions)
{
	SCRATCH(scratch);
	struct view view = scope_view(plan->scope, required->step);
	const char *text = view_read(scratch, &view, required->file);
	struct blocks blocks = blocks_scan(scratch, text ? text : "");

	vec_each(block, &blocks.all)
		if (str_eq(block->conditions, conditions))
			return true;
	return false;
}

/* A block that a later patch removes is placed at its own patch. */
static void place_block(struct requirements *list, const struct changed_block *block)
{
	struct required_file *required = block->required;

	if (required->urgency != REQUIRED_TOUCHED || strv_has(&required->blocks, block->conditions))
		return;
	if (!has_block(list->plan, required, block->conditions))
		required = require_also_at(list, required, block->file, block->step);
	strv_push(list->arena, &required->blocks, block->conditions);
}

static bool paths_share_arch(const char *left, const char *right)
{
	const char *rest = str_after(left, "arch/");

	return rest && strncmp(left, right, strlen("arch/") + strcspn(rest, "/") + 1) == 0;
}

static void require_includers(struct requirements *list, const struct required_file *header,
			      const struct strv *files, enum urgency urgency)
{
	vec_each(file, files) {
		const struct required_file *known = map_get(&list->by_file, *file);
		bool anchored = str_starts(header->file, "arch/") && !str_starts(*file, "arch/") &&
				(!known || paths_share_arch(known->anchor, header->file));
		struct required_file *includer = require(list, *file, urgency);

		if (anchored)
			includer->anchor = header->file;
		for (unsigned int step = 1; step <= list->plan->scope->tip; step++)
			includer->claimed[step] |= header->claimed[step];
	}
}

static bool find_hosts(struct requirements *list, struct required_file *required, struct error *err)
{
	const struct build_plan *plan = list->plan;
	struct view view = scope_view(plan->scope, required->step);
	bool header = required->kind == PATH_HEADER;
	struct strv direct;

	if (!header &&
	    (required->urgency != REQUIRED_TOUCHED || makefile_names(&view, required->file)))
		return true;
	if (!path_is_public_header(required->file)) {
		if (!includers_of_private(list->arena, plan->workspace->cache, &view,
					  required->file, &required->hosts, err))
			return false;
		required->included = header || required->hosts.n;
		require_includers(list, required, &required->hosts, REQUIRED_INCLUDER);
		return true;
	}
	required->included = true;
	if (!includers_of_public(list->arena, plan->workspace->cache, &view, required->file,
				 &direct, err))
		return false;
	required->hosts =
		includers_ranked(list->arena, required->file, &direct, &plan->scope->touched);
	/* A header that few files include is as good as private. The ABI's headers only grow. */
	if (direct.n <= FEW_INCLUDERS && !strstr(required->file, "/uapi/"))
		require_includers(list, required, &direct,
				  path_is_perf(required->file) ? REQUIRED_INCLUDER :
								 REQUIRED_OPTIONAL);
	return true;
}

bool required_files_collect(struct arena *arena, const struct build_plan *plan,
			    struct required_files *files, struct error *err)
{
	struct requirements list = { .arena = arena, .plan = plan, .files = files };

	for (unsigned int step = 1; step <= plan->scope->tip; step++) {
		vec_each(change, scope_changes(plan->scope, step)) {
			const char *path = change->path ? change->path : change->old_path;

			if (path_is_code(path) || strv_has(&plan->scope->included, path))
				note_code(&list, step, change);
			else if (change->path && path_is_build_file(path))
				note_build_file(&list, step, change);
			require_reading(&list, step, change->old_path);
			require_reading(&list, step, change->path);
		}
	}
	vec_each(block, &list.blocks)
		place_block(&list, block);
	for (size_t i = 0, count = files->n; i < count; i++)
		if (!find_hosts(&list, files->at[i], err))
			return false;
	return true;
}
