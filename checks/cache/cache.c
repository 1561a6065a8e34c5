// SPDX-License-Identifier: GPL-2.0-only
#include "cache/cache.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/str.h"

struct cache {
	const char *root;
	bool reuse;
};

struct cache *cache_open(struct arena *arena, bool reuse, struct error *err)
{
	struct cache *cache = arena_make(arena, struct cache);
	const char *root = getenv("PERFVET_CACHE");

	if (!root)
		root = arena_printf(arena, "%s/.cache/perfvet", getenv("HOME"));
	cache->reuse = reuse;
	cache->root = fs_mkdirs(root, err) ? path_real(arena, root, err) : NULL;
	return cache->root ? cache : NULL;
}

const char *cache_root(const struct cache *cache)
{
	return cache->root;
}

static char *entry_path(struct arena *arena, const struct cache *cache, const struct digest *key)
{
	return arena_printf(arena, "%s/early/%s", cache->root, key->hex);
}

char *cache_get(struct arena *arena, struct cache *cache, const struct digest *key, size_t *size)
{
	struct error ignored;

	return cache->reuse ? fs_read(arena, entry_path(arena, cache, key), size, &ignored) : NULL;
}

void cache_put(struct cache *cache, const struct digest *key, const void *data, size_t size)
{
	SCRATCH(scratch);
	struct error ignored;

	fs_write(entry_path(scratch, cache, key), data, size, &ignored);
}

json_t *cache_get_json(struct arena *arena, struct cache *cache, const struct digest *key)
{
	SCRATCH(scratch);
	const char *text = cache_get(scratch, cache, key, NULL);

	return text ? json_keep(arena, json_loads(text, 0, NULL)) : NULL;
}

void cache_put_json(struct cache *cache, const struct digest *key, const json_t *value)
{
	SCRATCH(scratch);
	size_t size = json_dumpb(value, NULL, 0, JSON_COMPACT);
	char *text = arena_alloc(scratch, size);

	cache_put(cache, key, text, json_dumpb(value, text, size, JSON_COMPACT));
}

static void unlock(void *fd)
{
	close(*(int *)fd);
}

char *cache_slot(struct arena *arena, struct cache *cache, const char *name, struct error *err)
{
	char *dir = arena_printf(arena, "%s/work/%s", cache->root, name);
	int *fd = arena_make(arena, int);

	if (!fs_mkdirs(dir, err))
		return NULL;
	*fd = open(dir, O_RDONLY | O_CLOEXEC);
	if (*fd < 0 || flock(*fd, LOCK_EX) != 0) {
		error_errno(err, "cannot lock %s", dir);
		return NULL;
	}
	arena_defer(arena, unlock, fd);
	return dir;
}

char *cache_temp_dir(struct arena *arena, struct cache *cache, struct error *err)
{
	return fs_temp_dir(arena, path_join(arena, cache->root, "tmp"), err);
}
