/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Slots that many runs may read at once, for those who keep a kernel tree in one.
 * cache_slot() is the simple form.
 */
#ifndef PERFVET_CACHE_SLOT_H
#define PERFVET_CACHE_SLOT_H

#include "cache/cache.h"

enum slot_access { SLOT_READ, SLOT_WRITE };

struct slot {
	struct cache *cache;
	const char *dir;
	const char *lock_path;
	int lock, child_lock; /* -1 if not held */
};

/* Not locked yet. Any lock ends when @arena is freed. */
struct slot *slot_new(struct arena *arena, struct cache *cache, const char *name);
/* Lets go first, so another run may change the slot in between. Waits, and says so. */
bool slot_lock(struct slot *slot, enum slot_access access, struct error *err);
/* As cache_slot(), but the first free one of @name, "@name-2", ... "@name-@count". */
char *slot_take_any(struct arena *arena, struct cache *cache, const char *name, unsigned int count,
		    struct error *err);
/* Removes all that is in it. */
bool slot_empty(const char *dir, struct error *err);
/* Tells the size cap what the kernel tree in "@dir/src" takes. */
void slot_set_tree_size(struct cache *cache, const char *dir, uint64_t bytes);

#endif
