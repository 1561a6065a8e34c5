// SPDX-License-Identifier: GPL-2.0-only
/*
 * In the scratch folder, "stage" holds the touched files as they are now, "blobs" each
 * content by its digest, and "old" and "new" both sides of each change, by its number.
 */
#include "series/apply.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/git.h"
#include "series/diff.h"
#include "series/scratch_tree.h"

/* Where a change is, while the vectors that hold it still grow. */
struct change_place {
	size_t step, change;
};

struct applier {
	struct arena *arena, *scratch;
	struct scratch_tree area;
	struct steps *steps;
	VEC(struct change_place) places;
};

static bool same_file(const struct overlay_file *left, const struct overlay_file *right)
{
	return left->mode == right->mode && digest_eq(&left->digest, &right->digest);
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

	overlay.files.cap = applier->area.tracked.entries.n + 1;
	overlay.files.at =
		arena_array(applier->arena, overlay.files.cap, sizeof(const struct overlay_file *));
	vec_each(entry, &applier->area.tracked.entries) {
		const struct touched_path *tracked = entry->value;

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
	const char *path = arena_printf(applier->scratch, "%s/%s/%zu", applier->area.dir, side,
					applier->places.n);

	if (!file->blob)
		return fs_write_text(path, "", err);
	return link(file->blob, path) == 0 || fs_copy(file->blob, path, err);
}

/* What is at @path after this patch. @after remembers it, as a patch may name a path twice. */
static const struct overlay_file *look(struct applier *applier, struct map *after, const char *path,
				       struct error *err)
{
	const struct overlay_file *file = map_get(after, path);

	if (!file && (file = scratch_snapshot(&applier->area, path, err)))
		map_put(applier->scratch, after, path, file);
	return file;
}

static bool add_change(struct applier *applier, struct step *step, const struct patch_file *file,
		       struct map *after, struct map *changed, struct error *err)
{
	static const struct overlay_file nothing;
	const char *path = diff_file_path(file);
	const char *source = file->old_path && !file->copy ? file->old_path : path;
	const struct overlay_file *old =
		((struct touched_path *)map_get(&applier->area.tracked, source))->now;
	bool seen = map_has(changed, path);
	const struct overlay_file *new = look(applier, after, path, err);

	if (!new || !look(applier, after, source, err))
		return false;
	/* A new file may take the name of one that the same patch renames. */
	if (!file->old_path)
		old = &nothing;
	if (seen || (!old->mode && !new->mode))
		return true;
	map_put(applier->scratch, changed, path, NULL);
	*vec_add(applier->arena, &step->changes) = (struct change){
		.old_path = old->mode ? old->path : NULL,
		.path = new->mode ? new->path : NULL,
		.old_blob = old->blob,
		.blob = new->blob,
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
	struct map after = { 0 }, changed = { 0 };

	vec_each(file, &patch->files)
		if (!add_change(applier, &step, file, &after, &changed, err))
			return false;
	vec_each(entry, &after.entries)
		((struct touched_path *)map_get(&applier->area.tracked, entry->key))->now =
			entry->value;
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

	git.cwd = applier->area.dir;
	if (!proc_run(scratch, &git, err) ||
	    !diff_parse(scratch, git.out, git.out_size, 2, &all, err))
		return false;
	if (git.status != (all.files.n != 0) || all.damage.why)
		return error_set(err, "git diff failed in %s: %s", applier->area.dir, git.err);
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
						     hunk->new_count, hunk->old_start,
						     hunk->old_count };
	}
	return true;
}

/* How many of the first patches come off @base together, as they do once they are merged. */
static size_t count_merged(const struct series *series, const char *base)
{
	SCRATCH(scratch);
	struct patch all = { 0 };
	size_t count = 0;

	if (!series->patches.n || series->patches.at[0].damage.why ||
	    scratch_would_apply(base, series->patches.at[0].files.at, series->patches.at[0].files.n,
				NULL))
		return 0;
	for (; count < series->patches.n && !series->patches.at[count].damage.why; count++)
		vec_each(file, &series->patches.at[count].files)
			vec_push(scratch, &all.files, *file);
	while (count && !scratch_would_apply(base, all.files.at, all.files.n, "--reverse"))
		all.files.n -= series->patches.at[--count].files.n;
	return count;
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
		.area = { .arena = arena,
			  .scratch = memory,
			  .base = base,
			  .dir = scratch,
			  .result = result,
			  .writer = { .root = path_join(memory, scratch, "stage") } },
		.steps = steps,
	};
	bool applied = true;
	size_t merged;

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		if (!fs_mkdirs(path_join(memory, scratch, folders[i]), err))
			return false;
	vec_each(patch, &series->patches)
		vec_each(file, &patch->files)
			applier.area.has_code |= !scratch_is_prose(file);
	*steps = (struct steps){ 0 };
	vec_add(arena, &steps->steps)->overlay = make_overlay(&applier);
	merged = count_merged(series, base);
	if (merged && merged == series->patches.n) {
		failure_of_merged(result, &series->patches.at[0], SEVERITY_ERROR);
		return true;
	}
	/* A maintainer often takes the first patches, and the rest still want a review. */
	for (size_t i = 0; i < merged; i++) {
		failure_of_merged(result, &series->patches.at[i], SEVERITY_WARNING);
		if (!add_step(&applier, &(struct patch){ 0 }, err))
			return false;
	}
	for (size_t i = merged; applied && i < series->patches.n; i++)
		if (!scratch_patch(&applier.area, &series->patches.at[i], &applied, err) ||
		    (applied && !add_step(&applier, &series->patches.at[i], err)))
			return false;
	return !applier.places.n || find_lines(&applier, err);
}
