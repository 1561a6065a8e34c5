/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the cache holds, and how it is kept below its cap.
 */
#ifndef PERFVET_CACHE_USAGE_H
#define PERFVET_CACHE_USAGE_H

#include "cache/cache.h"

enum cache_kind { CACHE_SLOT, CACHE_RESULT, CACHE_CCACHE, CACHE_KINDS };

struct cache_item {
	enum cache_kind kind;
	const char *name; /* a slot's, or a file's path */
	uint64_t bytes;
	int64_t used; /* ns since the epoch */
};

struct cache_usage {
	VEC(struct cache_item) items; /* the longest unused first */
	uint64_t bytes, cap;
	uint64_t kind_bytes[CACHE_KINDS], kind_count[CACHE_KINDS];
};

/* A number of bytes, or one with K, M, G or T, in powers of 1024. */
bool cache_parse_size(const char *text, uint64_t *bytes);
struct cache_usage cache_measure(struct arena *arena, const struct cache *cache);
/* Removes the longest unused items until @limit bytes are left, but none that a run holds. */
void cache_trim(struct cache *cache, uint64_t limit);

#endif
