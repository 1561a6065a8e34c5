// SPDX-License-Identifier: GPL-2.0-only
#include "configs/plan.h"

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "configs/config_search.h"

static void add_perf_files(struct arena *arena, const char *root, const char *dir,
			   struct strv *files)
{
	SCRATCH(scratch);
	struct strv names;
	struct error ignored;

	if (!fs_list(scratch, path_join(scratch, root, dir), &names, &ignored))
		return;
	vec_each(name, &names) {
		const char *path = path_join(arena, dir, *name);

		if (path_kind(path) == PATH_C && path_is_perf(path))
			strv_push(arena, files, path);
		else if (fs_is_dir(path_join(scratch, root, path)))
			add_perf_files(arena, root, path, files);
	}
}

struct strv plan_perf_files(struct arena *arena, const struct run *run, const struct arch *arch)
{
	static const char *const arch_folders[] = { "events", "perf", "kernel" };
	const char *root = run->source->root;
	struct strv files = { 0 };

	add_perf_files(arena, root, "kernel/events", &files);
	add_perf_files(arena, root, "drivers/perf", &files);
	for (size_t i = 0; i < ARRAY_SIZE(arch_folders); i++)
		add_perf_files(arena, root,
			       arena_printf(arena, "arch/%s/%s", arch->folder, arch_folders[i]),
			       &files);
	return files;
}

static void add_perf_folders(struct run *run, struct tree *tree)
{
	SCRATCH(scratch);
	struct strv files = plan_perf_files(scratch, run, tree->kbuild->target->arch);

	vec_each(file, &files) {
		struct subject *subject = tree_subject(run, tree, *file);

		subject->sparse = true;
		/* A changed header can break the files that the series leaves alone. */
		if (run->changes_headers && subject->depth == DEPTH_NONE)
			subject->depth = DEPTH_SYNTAX;
	}
}

static bool hunt_step(struct run *run, const struct needs *needs, unsigned int step,
		      struct error *err)
{
	SCRATCH(scratch);
	struct strv peers = { 0 };

	vec_each(need, needs)
		if ((*need)->step == step && !(*need)->included)
			strv_push(scratch, &peers, (*need)->file);
	run_goto(run, step);
	vec_each(need, needs) {
		if ((*need)->step != step)
			continue;
		progress_tick("finding a config for %s", (*need)->file);
		if (!hunt_need(run, *need, &peers, err))
			return false;
	}
	return true;
}

static bool exercises(const struct tree *tree, const char *path)
{
	SCRATCH(scratch);
	const char *dir = path_dir(scratch, path);

	if (path_kind(path) == PATH_KCONFIG)
		return tree->named && !path_is_other_arch(path, tree->kbuild->target->arch->folder);
	vec_each(entry, &tree->subjects.entries)
		if (((const struct subject *)entry->value)->depth && path_below(entry->key, dir))
			return true;
	return false;
}

static void cover_build_file(struct run *run, const char *path)
{
	struct coverage entry = { .stage = "build", .what = path, .file = path };

	vec_each(tree, &run->trees) {
		if (exercises(*tree, path)) {
			result_cover(run->result, CHECKED, &entry);
			return;
		}
	}
	entry.why = "no target reads it; --target names others";
	result_cover(run->result, NOT_APPLICABLE, &entry);
}

bool plan_units(struct run *run, struct error *err)
{
	SCRATCH(scratch);
	struct needs needs = { 0 };

	if (!run->stages[STAGE_SPARSE] && !run->stages[STAGE_BUILD])
		return true;
	for (size_t i = 0; i < run->named && (run->changes_perf || run->changes_headers); i++)
		add_perf_folders(run, run->trees.at[i]);
	if (!needs_collect(scratch, run, &needs, err))
		return false;
	/* Backwards, which leaves the trees nearest to the base, where measuring starts. */
	for (unsigned int step = run->tip + 1; step-- > 0;)
		if (!hunt_step(run, &needs, step, err))
			return false;
	vec_each(path, &run->touched)
		if (run->stages[STAGE_BUILD] && path_is_build_file(*path))
			cover_build_file(run, *path);
	return true;
}
