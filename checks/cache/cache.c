// SPDX-License-Identifier: GPL-2.0-only
#include "cache/cache.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/fs.h"
#include "base/str.h"
#include "cache/store.h"
#include "cache/usage.h"

#define DEFAULT_CAP ((uint64_t)20 << 30)
#define SEAL_SIZE 9

static const char *choose_root(struct arena *arena)
{
	const char *own = getenv("PERFVET_CACHE"), *xdg = getenv("XDG_CACHE_HOME");
	const char *home = getenv("HOME");

	if (own && *own)
		return own;
	if (xdg && *xdg == '/')
		return path_join(arena, xdg, "perfvet");
	return home && *home ? path_join(arena, home, ".cache/perfvet") : NULL;
}

/* It holds unpublished patches, and programs that will be run. */
static bool make_private(const char *store, struct error *err)
{
	mode_t mask = umask(S_IRWXG | S_IRWXO);
	bool made = fs_mkdirs(store, err);
	struct stat info;

	umask(mask);
	if (!made)
		return false;
	if (stat(store, &info) != 0 || info.st_uid != geteuid())
		return error_set(err, "%s belongs to another user", store);
	return !(info.st_mode & (S_IRWXG | S_IRWXO)) || chmod(store, info.st_mode & S_IRWXU) == 0 ||
	       error_errno(err, "cannot make %s private", store);
}

static bool prepare(struct arena *arena, struct cache *cache, struct error *err)
{
	const char *root = choose_root(arena), *tag;

	if (!root)
		return error_set(err, "HOME is not set");
	if (!make_private(path_join(arena, root, STORE_FOLDER), err))
		return false;
	cache->root = path_real(arena, root, err);
	if (!cache->root)
		return false;
	cache->store = path_real(arena, path_join(arena, cache->root, STORE_FOLDER), err);
	if (!cache->store)
		return false;
	if (access(cache->store, W_OK) != 0)
		return error_errno(err, "cannot write to %s", cache->store);
	/* Backup programs skip a folder with this tag. A full disk must not stop "cache clean". */
	tag = path_join(arena, cache->store, "CACHEDIR.TAG");
	if (!fs_exists(tag))
		fs_write_text(tag, "Signature: 8a477f597d28d172789f06886806bc55\n", err);
	return true;
}

/* A CRC, since SHA-256 of the program would add a quarter to a short run. */
static const char *program_sum(struct arena *arena, struct error *err)
{
	SCRATCH(scratch);
	size_t size;
	const char *program = fs_read(scratch, "/proc/self/exe", &size, err);

	return program ? arena_printf(arena, "%zu %lx", size,
				      crc32_z(0, (const Bytef *)program, size)) :
			 NULL;
}

static void close_cache(void *cache)
{
	store_trim_if_due(cache);
}

struct cache *cache_open(struct arena *arena, bool reuse, struct error *err)
{
	struct cache *cache = arena_make(arena, struct cache);
	const char *cap = getenv("PERFVET_CACHE_SIZE");

	cache->reuse = reuse;
	cache->cap = DEFAULT_CAP;
	if (cap && *cap && !cache_parse_size(cap, &cache->cap)) {
		error_set(err, "PERFVET_CACHE_SIZE is '%s'; give a size such as 500M or 20G", cap);
		return NULL;
	}
	cache->program = program_sum(arena, err);
	if (!cache->program)
		return NULL;
	if (!prepare(arena, cache, err)) {
		error_set(err, "%s; set PERFVET_CACHE to a folder that you can write to",
			  err->text);
		return NULL;
	}
	arena_defer(arena, close_cache, cache);
	return cache;
}

const char *cache_root(const struct cache *cache)
{
	return cache->root;
}

char *cache_ccache(struct arena *arena, const struct cache *cache, const char *kind)
{
	return arena_printf(arena, "%s/" STORE_CCACHE "/%s", cache->store, kind);
}

/* The name is part of the sum, so that one entry's bytes are not valid as another's. */
static void seal(char text[SEAL_SIZE + 1], const char *path, const void *data, size_t size)
{
	const char *name = path_base(path);
	uLong sum = crc32_z(0, (const Bytef *)name, strlen(name));

	if (size)
		sum = crc32_z(sum, data, size);
	snprintf(text, SEAL_SIZE + 1, "%08x\n", (unsigned int)sum);
}

char *cache_read_file(struct arena *arena, const char *path, size_t *size)
{
	char expected[SEAL_SIZE + 1];
	struct error ignored;
	size_t length;
	char *data = fs_read(arena, path, &length, &ignored);

	if (!data || length < SEAL_SIZE)
		return NULL;
	length -= SEAL_SIZE;
	seal(expected, path, data, length);
	if (memcmp(data + length, expected, SEAL_SIZE) != 0)
		return NULL;
	data[length] = '\0';
	if (size)
		*size = length;
	return data;
}

bool cache_write_file(const char *path, const void *data, size_t size, struct error *err)
{
	SCRATCH(scratch);
	char *sealed = arena_alloc(scratch, size + SEAL_SIZE + 1);

	if (size)
		memcpy(sealed, data, size);
	seal(sealed + size, path, data, size);
	return fs_write(path, sealed, size + SEAL_SIZE, err);
}

static char *entry_path(struct arena *arena, const struct cache *cache, const struct digest *key)
{
	struct hasher hasher;
	struct digest name;

	/* So no key needs a version of its own: another build of perfvet has other entries. */
	hasher_init(&hasher, cache->program);
	hasher_str(&hasher, key->hex);
	name = hasher_finish(&hasher);
	return arena_printf(arena, "%s/" STORE_RESULTS "/%.2s/%s", cache->store, name.hex,
			    name.hex);
}

char *cache_get(struct arena *arena, struct cache *cache, const struct digest *key, size_t *size)
{
	const char *path = entry_path(arena, cache, key);
	char *data = cache->reuse ? cache_read_file(arena, path, size) : NULL;

	/* Trimming takes the entries that have gone unused the longest. */
	if (data)
		utimensat(AT_FDCWD, path, NULL, 0);
	return data;
}

void cache_put(struct cache *cache, const struct digest *key, const void *data, size_t size)
{
	SCRATCH(scratch);
	struct error ignored;

	if (cache_write_file(entry_path(scratch, cache, key), data, size, &ignored))
		cache->written += size;
}

bool cache_works(struct cache *cache)
{
	SCRATCH(scratch);
	const struct digest key = digest_of("", 0);

	cache_put(cache, &key, "y", 1);
	return cache_get(scratch, cache, &key, NULL) != NULL;
}

json_t *cache_get_json(struct arena *arena, struct cache *cache, const struct digest *key)
{
	SCRATCH(scratch);
	const char *text = cache_get(scratch, cache, key, NULL);

	return text ? json_keep(arena, json_loads(text, JSON_DECODE_ANY, NULL)) : NULL;
}

void cache_put_json(struct cache *cache, const struct digest *key, const json_t *value)
{
	char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);

	if (text)
		cache_put(cache, key, text, strlen(text));
	free(text);
}
