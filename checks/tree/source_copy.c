// SPDX-License-Identifier: GPL-2.0-only
/*
 * The copy of a base. Beside "src", its slot holds "files", with the stamp that each
 * file had when we made it, and "state", which sums that up. A file is trusted only
 * while it has that stamp, so damage and half-done work are both simply made again.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "cache/slot.h"
#include "tree/source_origin.h"

#define MAX_ATTEMPTS 20

enum record_field { FIELD_PATH, FIELD_STAMP, FIELD_TOKEN, FIELD_CONTENT, FIELDS };

const struct copied *copy_keep(struct copy *copy, const char *path, const char *token)
{
	struct copied *file = map_get(&copy->files, path);

	if (!file || !str_eq(file->token, token))
		return NULL;
	file->wanted = true;
	return file;
}

void copy_note(struct copy *copy, const char *path, const char *token, const char *content)
{
	struct copied *file = arena_make(copy->arena, struct copied);

	file->token = arena_strdup(copy->arena, token);
	file->content = arena_strdup(copy->arena, content);
	file->wanted = true;
	map_put(copy->arena, &copy->files, path, file);
}

static const char *stamp_text(struct arena *arena, const struct tree_file *file)
{
	return arena_printf(arena, "%o %" PRId64 " %" PRId64, (unsigned int)file->mode, file->size,
			    file->mtime);
}

static struct digest list_digest(const struct tree_list *list)
{
	struct hasher hasher;

	hasher_init(&hasher, "copy");
	vec_each(file, &list->files) {
		const int64_t stamp[] = { file->mode, file->size, file->mtime };

		hasher_str(&hasher, file->path);
		hasher_add(&hasher, stamp, sizeof(stamp));
	}
	return hasher_finish(&hasher);
}

struct copy_state {
	struct digest key, list, id;
};

static bool read_state(const char *dir, const struct origin *origin, struct copy_state *state)
{
	SCRATCH(scratch);
	struct digest key = digest_of(origin->key, strlen(origin->key));
	size_t size;
	const char *data = cache_read_file(scratch, path_join(scratch, dir, "state"), &size);

	if (!data || size != sizeof(*state))
		return false;
	memcpy(state, data, size);
	return digest_eq(&state->key, &key);
}

static bool is_current(struct arena *arena, const char *dir, const struct origin *origin,
		       struct source *source)
{
	struct digest found;
	struct copy_state state;

	if (!read_state(dir, origin, &state) ||
	    !tree_scan(arena, source->root, NULL, &source->list, NULL))
		return false;
	found = list_digest(&source->list);
	source->id = state.id;
	return digest_eq(&found, &state.list);
}

static void load_intact(struct copy *copy, const char *dir, const struct tree_list *found)
{
	size_t size = 0;
	const char *at = cache_read_file(copy->arena, path_join(copy->arena, dir, "files"), &size);
	const char *end = at ? at + size : NULL;

	while (at != end) {
		const char *fields[FIELDS];
		const struct tree_file *file;
		struct copied *copied;

		for (size_t i = 0; i < FIELDS; i++) {
			if (at >= end)
				return;
			fields[i] = at;
			at += strlen(at) + 1;
		}
		file = tree_find(found, fields[FIELD_PATH]);
		if (!file || !str_eq(stamp_text(copy->arena, file), fields[FIELD_STAMP]))
			continue;
		copied = arena_make(copy->arena, struct copied);
		copied->token = fields[FIELD_TOKEN];
		copied->content = fields[FIELD_CONTENT];
		map_put(copy->arena, &copy->files, file->path, copied);
	}
}

static bool drop_damaged(struct copy *copy, const char *dir, struct error *err)
{
	const char *root = copy->writer.root;
	struct tree_list found;

	if (!tree_scan(copy->arena, root, NULL, &found, err))
		return slot_empty(root, err);
	load_intact(copy, dir, &found);
	vec_each(file, &found.files)
		if (!map_has(&copy->files, file->path) &&
		    !tree_remove(&copy->writer, file->path, err))
			return false;
	return true;
}

static bool drop_unwanted(struct copy *copy, struct error *err)
{
	vec_each(entry, &copy->files.entries) {
		const struct copied *file = entry->value;

		if (!file->wanted && !tree_remove(&copy->writer, entry->key, err))
			return false;
	}
	return true;
}

static bool save(const struct copy *copy, const char *dir, const struct origin *origin,
		 const struct tree_list *list, struct error *err)
{
	const struct copy_state state = { digest_of(origin->key, strlen(origin->key)),
					  list_digest(list), copy->id };
	struct buf records = { .arena = copy->arena };

	vec_each(file, &list->files) {
		const struct copied *copied = map_get(&copy->files, file->path);

		if (copied)
			buf_printf(&records, "%s%c%s%c%s%c%s%c", file->path, 0,
				   stamp_text(copy->arena, file), 0, copied->token, 0,
				   copied->content, 0);
	}
	return cache_write_file(path_join(copy->arena, dir, "files"), records.data, records.length,
				err) &&
	       cache_write_file(path_join(copy->arena, dir, "state"), &state, sizeof(state), err);
}

static bool update(const struct slot *slot, const struct origin *origin, struct source *source,
		   struct error *err)
{
	SCRATCH(scratch);
	struct copy copy = { .arena = scratch, .writer = { .root = source->root } };
	struct source unused = *source;
	struct tree_list list;

	/* Another run may have done it while we waited. */
	if (is_current(scratch, slot->dir, origin, &unused))
		return true;
	if (!drop_damaged(&copy, slot->dir, err) || !origin->fill(origin, &copy, err) ||
	    !drop_unwanted(&copy, err) || !tree_scan(scratch, source->root, NULL, &list, err))
		return false;
	slot_set_tree_size(slot->cache, slot->dir, list.disk + list.shared_disk);
	return save(&copy, slot->dir, origin, &list, err);
}

bool copy_open(struct arena *arena, struct cache *cache, const struct origin *origin,
	       struct source *source, struct error *err)
{
	struct slot *slot = slot_new(arena, cache, source->family);

	source->root = path_join(arena, slot->dir, "src");
	for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
		if (!slot_lock(slot, SLOT_READ, err))
			return false;
		if (is_current(arena, slot->dir, origin, source))
			return true;
		if (!slot_lock(slot, SLOT_WRITE, err) || !update(slot, origin, source, err))
			return false;
	}
	return error_set(err, "%s keeps changing; give this run a PERFVET_CACHE of its own",
			 source->root);
}
