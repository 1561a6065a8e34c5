/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How the cache lies on disk; for cache/ alone. All is in one folder of
 * ours, which only its owner can enter, and cleaning never takes a file outside it.
 */
#ifndef PERFVET_CACHE_STORE_H
#define PERFVET_CACHE_STORE_H

#include "cache/cache.h"

#define STORE_FOLDER "store-1"
#define STORE_RESULTS "results"
#define STORE_SLOTS "slots"
#define STORE_CCACHE "ccache"
#define STORE_TEMP "tmp"
#define STORE_LOCKS "locks"
/* In a slot: the bytes that its "src" takes, which would be slow to count. */
#define SLOT_TREE_SIZE "src.size"

struct cache {
	const char *root, *store;
	const char *program; /* tells this build of perfvet from any other */
	bool reuse;
	uint64_t cap;
	bool grew; /* by so much that the next trim must not wait */
	uint64_t written;
};

/* The file whose lock guards @area/@name, and whose time is that of the last use. */
char *store_lock_path(struct arena *arena, const struct cache *cache, const char *area,
		      const char *name);
/* Removes @area/@name unless a run holds it. */
bool store_evict(const struct cache *cache, const char *area, const char *name);
/* Removes what killed runs left in STORE_TEMP. */
void store_sweep(const struct cache *cache);
/* Called as a run ends. Most times it has nothing to do, and knows so at once. */
void store_trim_if_due(struct cache *cache);

#endif
