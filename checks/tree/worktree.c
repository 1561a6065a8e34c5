// SPDX-License-Identifier: GPL-2.0-only
/*
 * No journal is kept: what differs from the base is found by looking, so it does not
 * matter how the last run ended. Most files are hard links to the base's. A file that
 * goes back to the base is a copy, as a link would bring back its old time.
 */
#include "tree/worktree.h"

#include <string.h>

#include "base/fs.h"
#include "base/map.h"
#include "base/progress.h"
#include "base/str.h"
#include "cache/slot.h"

/* Past this many copies, reading them on each run costs more than starting again. */
#define MAX_COPIES 20000
/* Of one name: so many runs work side by side before one has to wait. */
#define MAX_TREES 3
#define MANY_FILES 10000

/* What is at a path where the base has something else. */
struct content {
	mode_t mode; /* 0: nothing */
	struct digest digest; /* empty if it is not worth knowing */
};

struct worktree_state {
	struct worktree tree;
	struct arena *arena;
	const struct source *source;
	struct tree_writer writer;
	struct map strays; /* path to struct content; NULL once it is as in the base again */
	/* No object was built from a file of the base that is newer than this. */
	int64_t synced;
	bool checked_out;
};

static bool write_synced(struct worktree_state *work, struct error *err)
{
	SCRATCH(scratch);

	work->synced = tree_now();
	return cache_write_file(path_join(scratch, work->tree.dir, "src.synced"), &work->synced,
				sizeof(work->synced), err);
}

static bool read_synced(struct worktree_state *work)
{
	SCRATCH(scratch);
	size_t size;
	const char *data =
		cache_read_file(scratch, path_join(scratch, work->tree.dir, "src.synced"), &size);

	if (!data || size != sizeof(work->synced))
		return false;
	memcpy(&work->synced, data, size);
	return true;
}

static void set_stray(struct worktree_state *work, const char *path, mode_t mode,
		      const struct digest *digest)
{
	struct content *content = map_get(&work->strays, path);

	if (!content) {
		content = arena_make(work->arena, struct content);
		map_put(work->arena, &work->strays, path, content);
	}
	content->mode = mode;
	content->digest = digest ? *digest : (struct digest){ "" };
}

static struct digest content_digest(const char *root, const char *path)
{
	SCRATCH(scratch);
	size_t size;
	const char *data = tree_read(scratch, root, path, &size, NULL);

	return data ? digest_of(data, size) : (struct digest){ "" };
}

/* @found does not have the stamp of @base, which may be NULL. */
static void examine(struct worktree_state *work, const struct tree_file *found,
		    const struct tree_file *base)
{
	struct digest ours, theirs;

	if (!found->mode || (base && base->mtime > work->synced)) {
		set_stray(work, found->path, MODE_FILE, NULL);
		return;
	}
	ours = content_digest(work->tree.src, found->path);
	if (base && base->mode == found->mode && base->size == found->size && *ours.hex) {
		theirs = content_digest(work->source->root, base->path);
		if (digest_eq(&ours, &theirs))
			return;
	}
	set_stray(work, found->path, found->mode, &ours);
}

/* False if the tree has to be made afresh. */
static bool find_strays(struct worktree_state *work)
{
	SCRATCH(scratch);
	const struct tree_list *base = &work->source->list;
	size_t ours = 0, theirs = 0, copies = 0;
	struct tree_list found;

	if (!read_synced(work) || !tree_scan(scratch, work->tree.src, NULL, &found, NULL))
		return false;
	while (copies < MAX_COPIES && (ours < found.files.n || theirs < base->files.n)) {
		const struct tree_file *file = &found.files.at[ours];
		const struct tree_file *wanted = &base->files.at[theirs];
		int order = ours == found.files.n   ? 1 :
			    theirs == base->files.n ? -1 :
						      tree_path_order(file->path, wanted->path);

		ours += order <= 0;
		theirs += order >= 0;
		if (order == 0 && tree_same_stamp(file, wanted))
			continue;
		if (order > 0)
			set_stray(work, wanted->path, 0, NULL);
		else
			examine(work, file, order ? NULL : wanted);
		copies += order >= 0 && wanted->mtime <= work->synced;
	}
	return copies < MAX_COPIES;
}

/* The object trees go too: nothing is known of what they were built from. */
static bool start_afresh(struct worktree_state *work, struct cache *cache, struct error *err)
{
	SCRATCH(scratch);
	const struct source *source = work->source;
	struct tree_list made;

	if (source->list.files.n > MANY_FILES)
		progress("making the work tree %s", path_base(work->tree.dir));
	work->strays = (struct map){ 0 };
	if (!fs_remove(path_join(scratch, work->tree.dir, "src.synced"), err) ||
	    !slot_empty(work->tree.dir, err) || !fs_mkdirs(work->tree.src, err))
		return false;
	vec_each(file, &source->list.files)
		if (!tree_link(&work->writer, source->root, file, err))
			return false;
	if (!tree_scan(scratch, work->tree.src, NULL, &made, err))
		return false;
	slot_set_tree_size(cache, work->tree.dir, made.disk);
	return write_synced(work, err);
}

struct worktree *worktree_open(struct arena *arena, struct cache *cache,
			       const struct source *source, const char *name, struct error *err)
{
	struct worktree_state *work = arena_make(arena, struct worktree_state);

	work->tree.dir = slot_take_any(
		arena, cache, arena_printf(arena, "%s+%s", source->family, name), MAX_TREES, err);
	if (!work->tree.dir)
		return NULL;
	work->tree.src = path_join(arena, work->tree.dir, "src");
	work->arena = arena;
	work->source = source;
	work->writer.root = work->tree.src;
	return find_strays(work) || start_afresh(work, cache, err) ? &work->tree : NULL;
}

static bool restore(struct worktree_state *work, const char *path, struct error *err)
{
	SCRATCH(scratch);
	const struct tree_file *base = tree_find(&work->source->list, path);
	const char *data;
	size_t size;

	if (!base)
		return tree_remove(&work->writer, path, err);
	if (!work->checked_out && base->mtime > work->synced)
		return tree_link(&work->writer, work->source->root, base, err);
	data = tree_read(scratch, work->source->root, path, &size, err);
	return data && tree_put(&work->writer, path, base->mode, data, size, err);
}

static bool is_in_place(const struct worktree_state *work, const struct overlay_file *file)
{
	const struct content *now = map_get(&work->strays, file->path);

	return now && now->mode == file->mode &&
	       (!file->mode || digest_eq(&now->digest, &file->digest));
}

static bool lay(struct worktree_state *work, const struct overlay_file *file, struct error *err)
{
	SCRATCH(scratch);
	const char *data;
	size_t size;

	/* Should this fail half way, the file must not pass for anything. */
	set_stray(work, file->path, MODE_FILE, NULL);
	if (file->mode) {
		data = fs_read(scratch, file->blob, &size, err);
		if (!data || !tree_put(&work->writer, file->path, file->mode, data, size, err))
			return false;
	} else if (!tree_remove(&work->writer, file->path, err)) {
		return false;
	}
	set_stray(work, file->path, file->mode, &file->digest);
	return true;
}

bool worktree_checkout(struct arena *arena, struct worktree *tree, const struct overlay *overlay,
		       struct strv *changed, struct error *err)
{
	static const struct overlay none;
	SCRATCH(scratch);
	struct worktree_state *work = (struct worktree_state *)tree;
	struct map covered = { 0 };
	struct strv ignored = { 0 };

	if (!overlay)
		overlay = &none;
	if (!changed)
		changed = &ignored;
	work->writer.ready[0] = '\0';
	vec_each(file, &overlay->files)
		map_put(scratch, &covered, (*file)->path, *file);
	vec_each(stray, &work->strays.entries) {
		if (!stray->value || map_has(&covered, stray->key))
			continue;
		if (!restore(work, stray->key, err))
			return false;
		stray->value = NULL;
		strv_push(arena, changed, arena_strdup(arena, stray->key));
	}
	vec_each(file, &overlay->files) {
		if (is_in_place(work, *file))
			continue;
		if (!lay(work, *file, err))
			return false;
		strv_push(arena, changed, arena_strdup(arena, (*file)->path));
	}
	if (!work->checked_out)
		work->checked_out = write_synced(work, err);
	return work->checked_out;
}
