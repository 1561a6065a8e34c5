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
	struct need *need;
	const char *file, *conditions;
	unsigned int step;
};

struct collector {
	struct arena *arena;
	const struct run *run;
	struct needs *needs;
	struct map by_file; /* by its present name */
	VEC(struct changed_block) blocks;
};

static struct need *need_for(struct collector *collector, const char *file, enum urgency urgency)
{
	struct arena *arena = collector->arena;
	struct need *need = map_get(&collector->by_file, file);

	if (!need) {
		need = arena_make(arena, struct need);
		need->file = file;
		need->step = collector->run->tip;
		need->claimed = arena_array(arena, collector->run->tip + 1, sizeof(bool));
		strv_push(arena, &need->names, file);
		strv_push(arena, &need->blocks, "");
		map_put(arena, &collector->by_file, file, need);
		vec_push(arena, collector->needs, need);
	}
	if (urgency > need->urgency)
		need->urgency = urgency;
	need->anchor = need->file;
	return need;
}

static void note_blocks(struct collector *collector, struct need *need, unsigned int step,
			const struct change *change)
{
	SCRATCH(scratch);
	struct view view = run_view(collector->run, step);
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
		*vec_add(collector->arena, &collector->blocks) =
			(struct changed_block){ need, change->path,
						arena_strdup(collector->arena, *conditions), step };
}

static void note_code(struct collector *collector, unsigned int step, const struct change *change)
{
	struct need *need = need_for(collector, change->old_path ? change->old_path : change->path,
				     NEED_TOUCHED);

	need->claimed[step] = true;
	need->is_new |= !change->old_path;
	if (!str_eq(need->file, change->path))
		map_put(collector->arena, &collector->by_file, need->file, NULL);
	if (!change->path) {
		need->step = step - 1;
		need->urgency = NEED_OPTIONAL;
		return;
	}
	need->anchor = need->file = change->path;
	strv_push_unique(collector->arena, &need->names, need->file);
	map_put(collector->arena, &collector->by_file, need->file, need);
	note_blocks(collector, need, step, change);
}

/* A second need for the same file, to be placed in the tree as it is at @step. */
static struct need *need_also_at(struct collector *collector, const struct need *like,
				 const char *file, unsigned int step)
{
	struct need *need = arena_make(collector->arena, struct need);

	*need = *like;
	need->anchor = need->file = file;
	need->step = step;
	need->blocks = (struct strv){ 0 };
	strv_push(collector->arena, &need->blocks, "");
	vec_push(collector->arena, collector->needs, need);
	return need;
}

static bool claimed_before(const struct need *need, unsigned int step)
{
	while (step-- > 1)
		if (need->claimed[step])
			return true;
	return false;
}

static void need_sources(struct collector *collector, unsigned int step, const struct strv *files,
			 bool kconfig)
{
	struct view before = run_view(collector->run, step - 1);

	vec_each(file, files) {
		struct need *need = need_for(collector, *file, NEED_OPTIONAL);

		/* A config that has the file only from now on says nothing of the earlier edits. */
		if (kconfig && need->urgency == NEED_TOUCHED && !need->is_new &&
		    claimed_before(need, step) && view_has(&before, *file))
			need_also_at(collector, need, *file, step - 1);
		need->claimed[step] = true;
		need->reconfigured |= kconfig;
	}
}

/*
 * A changed line of a Makefile is tested by compiling what it names, and one of a Kconfig file by
 * compiling what its option builds. A line that names nothing, such as flags, gets a sample.
 */
static void note_build_file(struct collector *collector, unsigned int step,
			    const struct change *change)
{
	struct arena *arena = collector->arena;
	struct view view = run_view(collector->run, step);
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
				makefile_line_sources(arena, &view, dir, lines.at[line - 1],
						      &files);
		}
	}
	if (!files.n && path_kind(change->path) == PATH_MAKEFILE) {
		for (size_t i = 0; i < lines.n && files.n < MAKEFILE_SAMPLE; i++)
			makefile_line_sources(arena, &view, dir, lines.at[i], &files);
		files.n = files.n < MAKEFILE_SAMPLE ? files.n : MAKEFILE_SAMPLE;
	}
	need_sources(collector, step, &files, kconfig);
}

static bool has_block(const struct run *run, const struct need *need, const char *conditions)
{
	SCRATCH(scratch);
	struct view view = run_view(run, need->step);
	const char *text = view_read(scratch, &view, need->file);
	struct blocks blocks = blocks_scan(scratch, text ? text : "");

	vec_each(block, &blocks.all)
		if (str_eq(block->conditions, conditions))
			return true;
	return false;
}

/* A block that a later patch removes is placed at its own patch. */
static void place_block(struct collector *collector, const struct changed_block *block)
{
	struct need *need = block->need;

	if (need->urgency != NEED_TOUCHED || strv_has(&need->blocks, block->conditions))
		return;
	if (!has_block(collector->run, need, block->conditions))
		need = need_also_at(collector, need, block->file, block->step);
	strv_push(collector->arena, &need->blocks, block->conditions);
}

static bool paths_share_arch(const char *left, const char *right)
{
	const char *rest = str_after(left, "arch/");

	return rest && strncmp(left, right, strlen("arch/") + strcspn(rest, "/") + 1) == 0;
}

static void need_includers(struct collector *collector, const struct need *header,
			   const struct strv *files, enum urgency urgency)
{
	vec_each(file, files) {
		const struct need *known = map_get(&collector->by_file, *file);
		bool anchored = str_starts(header->file, "arch/") && !str_starts(*file, "arch/") &&
				(!known || paths_share_arch(known->anchor, header->file));
		struct need *includer = need_for(collector, *file, urgency);

		if (anchored)
			includer->anchor = header->file;
		for (unsigned int step = 1; step <= collector->run->tip; step++)
			includer->claimed[step] |= header->claimed[step];
	}
}

static bool find_hosts(struct collector *collector, struct need *need, struct error *err)
{
	const struct run *run = collector->run;
	struct view view = run_view(run, need->step);
	bool header = path_kind(need->file) == PATH_HEADER;
	struct strv direct;

	if (!header && (need->urgency != NEED_TOUCHED || makefile_names(&view, need->file)))
		return true;
	if (!path_is_public_header(need->file)) {
		if (!includers_of_private(collector->arena, run->cache, &view, need->file,
					  &need->hosts, err))
			return false;
		need->included = header || need->hosts.n;
		need_includers(collector, need, &need->hosts, NEED_INCLUDER);
		return true;
	}
	need->included = true;
	if (!includers_of_public(collector->arena, run->cache, &view, need->file, &direct, err))
		return false;
	need->hosts = includers_ranked(collector->arena, need->file, &direct, &run->touched);
	/* A header that few files include is as good as private. The ABI's headers only grow. */
	if (direct.n <= FEW_INCLUDERS && !strstr(need->file, "/uapi/"))
		need_includers(collector, need, &direct,
			       path_is_perf(need->file) ? NEED_INCLUDER : NEED_OPTIONAL);
	return true;
}

bool needs_collect(struct arena *arena, const struct run *run, struct needs *needs,
		   struct error *err)
{
	struct collector collector = { .arena = arena, .run = run, .needs = needs };

	for (unsigned int step = 1; step <= run->tip; step++) {
		vec_each(change, &run->steps.steps.at[step].changes) {
			if (path_is_code(change->path ? change->path : change->old_path))
				note_code(&collector, step, change);
			else if (change->path && path_is_build_file(change->path))
				note_build_file(&collector, step, change);
		}
	}
	vec_each(block, &collector.blocks)
		place_block(&collector, block);
	for (size_t i = 0, count = needs->n; i < count; i++)
		if (!find_hosts(&collector, needs->at[i], err))
			return false;
	return true;
}
