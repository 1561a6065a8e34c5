// SPDX-License-Identifier: GPL-2.0-only
/*
 * In the scratch folder, "stage" holds the touched files as they are now, "blobs" each
 * content by its digest, and "old" and "new" both sides of each change, by its number.
 */
#include "series/apply.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/git.h"
#include "base/map.h"
#include "base/tree.h"
#include "series/diff.h"
#include "series/stage.h"

/* A touched path: what the base has there, and what the last patch left. */
struct tracked {
	const struct overlay_file *base, *now;
};

/* Where a change is, while the vectors that hold it still grow. */
struct change_place {
	size_t step, change;
};

struct applier {
	struct arena *arena, *scratch;
	const char *base, *dir;
	struct tree_writer stage;
	struct map tracked;
	struct steps *steps;
	VEC(struct change_place) places;
	struct result *result;
};

static bool same_file(const struct overlay_file *left, const struct overlay_file *right)
{
	return left->mode == right->mode && digest_eq(&left->digest, &right->digest);
}

static const struct overlay_file *snapshot(struct applier *applier, const char *path,
					   struct error *err)
{
	SCRATCH(scratch);
	struct overlay_file *file = arena_make(applier->arena, struct overlay_file);
	const char *data;
	size_t size;

	file->path = arena_strdup(applier->arena, path);
	file->mode = tree_mode(applier->stage.root, path);
	if (!file->mode)
		return file;
	data = tree_read(scratch, applier->stage.root, path, &size, err);
	if (!data)
		return NULL;
	file->digest = digest_of(data, size);
	file->blob = arena_printf(applier->arena, "%s/blobs/%s", applier->dir, file->digest.hex);
	return fs_exists(file->blob) || fs_write(file->blob, data, size, err) ? file : NULL;
}

static mode_t mode_now(const struct applier *applier, const char *path)
{
	const struct tracked *tracked = map_get(&applier->tracked, path);

	return tracked ? tracked->now->mode : tree_mode(applier->base, path);
}

static bool removes(const struct patch *patch, const char *path)
{
	vec_each(file, &patch->files)
		if (str_eq(file->old_path, path) && !str_eq(file->new_path, path) && !file->copy)
			return true;
	return false;
}

/* The file or symlink that stands where @path needs a folder, or NULL. */
static const char *blocked_by(const struct applier *applier, const struct patch *patch,
			      const char *path, bool *in_base)
{
	*in_base = true;
	for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
		const char *parent = arena_strndup(applier->scratch, path, (size_t)(slash - path));
		bool tracked = map_has(&applier->tracked, parent);

		if ((tracked || *in_base) && mode_now(applier, parent) && !removes(patch, parent))
			return parent;
		*in_base = *in_base && !tree_mode(applier->base, parent);
	}
	return NULL;
}

static bool track(struct applier *applier, const char *path, bool in_base, struct error *err)
{
	SCRATCH(scratch);
	mode_t mode = in_base ? tree_mode(applier->base, path) : 0;
	struct tracked *tracked;
	const char *data;
	size_t size;

	if (map_has(&applier->tracked, path))
		return true;
	if (mode && (!(data = tree_read(scratch, applier->base, path, &size, err)) ||
		     !tree_put(&applier->stage, path, mode, data, size, err)))
		return false;
	tracked = arena_make(applier->scratch, struct tracked);
	tracked->base = tracked->now = snapshot(applier, path, err);
	map_put(applier->scratch, &applier->tracked, path, tracked);
	return tracked->base != NULL;
}

/* Whether the base has a folder at @path with a file that the series has not removed. */
static bool is_full_folder(const struct applier *applier, const struct patch *patch,
			   const char *path)
{
	SCRATCH(scratch);
	const char *dir = path_join(scratch, applier->base, path);
	struct tree_list list;
	struct error ignored;

	if (tree_mode(applier->base, path) || !tree_scan(scratch, dir, NULL, &list, &ignored))
		return false;
	vec_each(file, &list.files) {
		const char *below = path_join(scratch, path, file->path);

		if (mode_now(applier, below) && !removes(patch, below))
			return true;
	}
	return false;
}

/* Brings in a file of the base. Sets @refusal if the patch must not touch it. */
static bool stage_path(struct applier *applier, const struct patch *patch, const char *path,
		       const char **refusal, struct error *err)
{
	bool in_base;
	const char *parent = blocked_by(applier, patch, path, &in_base);

	if (parent && mode_now(applier, parent) == MODE_LINK)
		*refusal = arena_printf(applier->scratch,
					"the path goes through the symlink %s, which is refused",
					parent);
	else if (parent)
		*refusal = arena_printf(applier->scratch, "%s is a file, not a folder", parent);
	else if (in_base && is_full_folder(applier, patch, path))
		*refusal = "that is a folder, not a file";
	return *refusal || track(applier, path, in_base, err);
}

static const char *refuse_link(const struct applier *applier, const char *path)
{
	struct arena *scratch = applier->scratch;
	const char *target, *reached;
	struct error ignored;
	size_t size;

	if (tree_mode(applier->stage.root, path) != MODE_LINK)
		return NULL;
	target = tree_read(scratch, applier->stage.root, path, &size, &ignored);
	if (!target)
		return "its symlink cannot be read";
	reached = path_normal(scratch, path_join(scratch, path_dir(scratch, path), target));
	if (*reached != '/' && !str_eq(reached, "..") && !str_starts(reached, "../"))
		return NULL;
	return arena_printf(scratch, "a symlink to %s, outside the tree, is refused", target);
}

/* git fails alike for a full disk and for a patch that does not fit. */
static bool run_git(struct applier *applier, const struct patch *patch, bool *applied,
		    struct error *err)
{
	SCRATCH(scratch);
	const char *stage = applier->stage.root;
	const char *flags[] = { NULL, NULL };
	struct proc git = stage_apply(scratch, stage, patch->files.at, patch->files.n, flags),
		    loose;

	applier->stage.ready[0] = '\0';
	if (!proc_run(scratch, &git, err))
		return false;
	*applied = git.status == 0;
	if (*applied)
		return true;
	if (git.status > 128 || strstr(git.err, strerror(ENOSPC)) ||
	    strstr(git.err, strerror(EDQUOT)) || !strstr(git.err, "error: "))
		return error_set(err, "git apply failed in %s with status %d: %s", stage,
				 git.status, str_trim(scratch, git.err));
	loose = stage_apply(scratch, stage, patch->files.at, patch->files.n,
			    (const char *const[]){ "--check", "--reverse", NULL });
	if (patch->quilt && !proc_check(scratch, &loose, err)) {
		flags[0] = "-C1";
		loose = stage_apply(scratch, stage, patch->files.at, patch->files.n, flags);
		*applied = proc_check(scratch, &loose, err);
	}
	if (*applied)
		result_note(applier->result,
			    "patch %u applies only with fuzz: quilt takes it, git am would not",
			    patch->number);
	else
		failure_diagnose(applier->result, patch, stage, git.err);
	return true;
}

/* Sets @applied, or else adds the finding. */
static bool apply_patch(struct applier *applier, const struct patch *patch, bool *applied,
			struct error *err)
{
	const char *refusal = NULL;

	*applied = false;
	if (patch->damage.why) {
		failure_of_damage(applier->result, patch);
		return true;
	}
	vec_each(file, &patch->files) {
		const char *const paths[] = { file->old_path, file->new_path };

		for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
			if (paths[i] && !stage_path(applier, patch, paths[i], &refusal, err))
				return false;
			if (refusal)
				return failure_add(applier->result, patch, paths[i], 0, refusal);
		}
	}
	if (!run_git(applier, patch, applied, err))
		return false;
	vec_each(file, &patch->files) {
		if (*applied && file->new_path &&
		    (refusal = refuse_link(applier, file->new_path))) {
			failure_add(applier->result, patch, file->new_path, 0, refusal);
			*applied = false;
		}
	}
	return true;
}

static int by_path(const void *left, const void *right)
{
	return strcmp((*(const struct overlay_file *const *)left)->path,
		      (*(const struct overlay_file *const *)right)->path);
}

static struct overlay make_overlay(const struct applier *applier)
{
	struct overlay overlay = { 0 };
	struct hasher hasher;

	overlay.files.cap = applier->tracked.entries.n + 1;
	overlay.files.at =
		arena_array(applier->arena, overlay.files.cap, sizeof(const struct overlay_file *));
	vec_each(entry, &applier->tracked.entries) {
		const struct tracked *tracked = entry->value;

		if (!same_file(tracked->base, tracked->now))
			overlay.files.at[overlay.files.n++] = tracked->now;
	}
	qsort(overlay.files.at, overlay.files.n, sizeof(const struct overlay_file *), by_path);
	hasher_init(&hasher, "overlay");
	vec_each(file, &overlay.files) {
		hasher_str(&hasher, (*file)->path);
		hasher_add(&hasher, &(*file)->mode, sizeof((*file)->mode));
		hasher_str(&hasher, (*file)->digest.hex);
	}
	overlay.digest = hasher_finish(&hasher);
	return overlay;
}

static bool add_side(struct applier *applier, const char *side, const struct overlay_file *file,
		     struct error *err)
{
	const char *path =
		arena_printf(applier->scratch, "%s/%s/%zu", applier->dir, side, applier->places.n);

	if (!file || !file->blob)
		return fs_write_text(path, "", err);
	return link(file->blob, path) == 0 || fs_copy(file->blob, path, err);
}

/* What is at @path after this patch. @after remembers it, as a patch may name a path twice. */
static const struct overlay_file *look(struct applier *applier, struct map *after, const char *path,
				       struct error *err)
{
	const struct overlay_file *file = map_get(after, path);

	if (!file && (file = snapshot(applier, path, err)))
		map_put(applier->scratch, after, path, file);
	return file;
}

static bool add_change(struct applier *applier, struct step *step, const struct patch_file *file,
		       struct map *after, struct error *err)
{
	const char *path = diff_file_path(file);
	const char *source = file->old_path && !file->copy ? file->old_path : path;
	const struct overlay_file *old =
		((struct tracked *)map_get(&applier->tracked, source))->now;
	bool seen = str_eq(source, path) && map_has(after, path);
	const struct overlay_file *new = look(applier, after, path, err);

	if (!new || !look(applier, after, source, err))
		return false;
	if (seen || (!old->mode && !new->mode))
		return true;
	*vec_add(applier->arena, &step->changes) = (struct change){
		.old_path = old->mode ? old->path : NULL,
		.path = new->mode ? new->path : NULL,
		.binary = file->binary,
	};
	if (file->binary || !new->mode)
		return true;
	if (!add_side(applier, "old", old, err) || !add_side(applier, "new", new, err))
		return false;
	*vec_add(applier->scratch, &applier->places) =
		(struct change_place){ applier->steps->steps.n, step->changes.n - 1 };
	return true;
}

static bool add_step(struct applier *applier, const struct patch *patch, struct error *err)
{
	struct step step = { 0 };
	struct map after = { 0 };

	vec_each(file, &patch->files)
		if (!add_change(applier, &step, file, &after, err))
			return false;
	vec_each(entry, &after.entries)
		((struct tracked *)map_get(&applier->tracked, entry->key))->now = entry->value;
	step.overlay = make_overlay(applier);
	vec_push(applier->arena, &applier->steps->steps, step);
	return true;
}

/* One diff for the whole series tells where each hunk really landed. */
static bool find_lines(struct applier *applier, struct error *err)
{
	SCRATCH(scratch);
	struct proc git = git_proc(scratch, NULL, "diff", "--no-index", "--no-renames", "--text",
				   "--unified=0", "old", "new");
	struct patch all = { 0 };
	uint64_t number;

	git.cwd = applier->dir;
	if (!proc_run(scratch, &git, err) ||
	    !diff_parse(scratch, git.out, git.out_size, 2, &all, err))
		return false;
	if (git.status != (all.files.n != 0) || all.damage.why)
		return error_set(err, "git diff failed in %s: %s", applier->dir, git.err);
	vec_each(file, &all.files) {
		const struct change_place *place;
		struct change *change;

		if (!str_to_u64(diff_file_path(file), &number) || number >= applier->places.n)
			return error_set(err, "git diff named the file %s", diff_file_path(file));
		place = &applier->places.at[number];
		change = &applier->steps->steps.at[place->step].changes.at[place->change];
		vec_each(hunk, &file->hunks)
			*vec_add(applier->arena, &change->lines) =
				(struct line_range){ hunk->new_start + !hunk->new_count,
						     hunk->new_count };
	}
	return true;
}

bool series_apply(struct arena *arena, const struct series *series, const char *base,
		  const char *scratch, struct steps *steps, struct result *result,
		  struct error *err)
{
	static const char *const folders[] = { "stage", "old", "new" };
	SCRATCH(memory);
	struct applier applier = {
		.arena = arena,
		.scratch = memory,
		.base = base,
		.dir = scratch,
		.stage = { .root = path_join(memory, scratch, "stage") },
		.steps = steps,
		.result = result,
	};
	bool applied = true;

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		if (!fs_mkdirs(path_join(memory, scratch, folders[i]), err))
			return false;
	*steps = (struct steps){ 0 };
	vec_add(arena, &steps->steps)->overlay = make_overlay(&applier);
	for (size_t i = 0; applied && i < series->patches.n; i++)
		if (!apply_patch(&applier, &series->patches.at[i], &applied, err) ||
		    (applied && !add_step(&applier, &series->patches.at[i], err)))
			return false;
	return !applier.places.n || find_lines(&applier, err);
}
