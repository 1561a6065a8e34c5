/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The cache: $PERFVET_CACHE, else $XDG_CACHE_HOME/perfvet. It holds results named
 * by a digest of all that they depend on, and locked folders to work in.
 */
#ifndef PERFVET_CACHE_CACHE_H
#define PERFVET_CACHE_CACHE_H

#include "base/digest.h"
#include "base/json.h"

struct cache;

/*
 * Lives as long as @arena, and is trimmed to $PERFVET_CACHE_SIZE when that is freed.
 * Without @reuse, every look-up misses.
 */
struct cache *cache_open(struct arena *arena, bool reuse, struct error *err);
/* Whether a result that is stored can be read back, which --no-cache or a full disk rules out. */
bool cache_works(struct cache *cache);
/* Absolute. */
const char *cache_root(const struct cache *cache);
/* The CCACHE_DIR for builds of one @kind, which share nothing with others. */
char *cache_ccache(struct arena *arena, const struct cache *cache, const char *kind);

/* NUL-terminated; NULL if absent or damaged. @size may be NULL. */
char *cache_get(struct arena *arena, struct cache *cache, const struct digest *key, size_t *size);
/* A result that cannot be stored is only a later miss. */
void cache_put(struct cache *cache, const struct digest *key, const void *data, size_t size);
/* The value belongs to @arena. */
json_t *cache_get_json(struct arena *arena, struct cache *cache, const struct digest *key);
void cache_put_json(struct cache *cache, const struct digest *key, const json_t *value);

/* The same safety for a file in a slot: it reads back as it was written, or as NULL. */
char *cache_read_file(struct arena *arena, const char *path, size_t *size);
bool cache_write_file(const char *path, const void *data, size_t size, struct error *err);

/* A lasting folder, ours alone until @arena is freed. Waits, and says so, for another run. */
char *cache_slot(struct arena *arena, struct cache *cache, const char *name, struct error *err);
/* A folder that goes when @arena is freed, or with a later run if this one is killed. */
char *cache_temp_dir(struct arena *arena, struct cache *cache, struct error *err);

#endif
