/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A hash table from strings to pointers, in an arena. A zeroed map is empty.
 * vec_each(entry, &map.entries) walks it in the order of insertion.
 */
#ifndef PERFVET_BASE_MAP_H
#define PERFVET_BASE_MAP_H

#include <stdint.h>

#include "base/vec.h"

struct map_entry {
	const char *key;
	void *value;
};

struct map {
	VEC(struct map_entry) entries;
	uint32_t *slots;
	size_t slot_count;
};

bool map_has(const struct map *map, const char *key);
/* NULL if the key is absent. */
void *map_get(const struct map *map, const char *key);
/* Copies a new key into @arena; replaces the value of a known one. */
void map_put(struct arena *arena, struct map *map, const char *key, const void *value);

#endif
