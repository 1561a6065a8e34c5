// SPDX-License-Identifier: GPL-2.0-only
#include "base/map.h"

#include <string.h>

/* The slot that holds @key, or the empty one where it belongs. A slot is an index plus one. */
static uint32_t *find_slot(const struct map *map, const char *key)
{
	uint64_t hash = 0xcbf29ce484222325ULL;

	for (const char *at = key; *at; at++)
		hash = (hash ^ (unsigned char)*at) * 0x100000001b3ULL;
	for (size_t i = (size_t)(hash ^ hash >> 32);; i++) {
		uint32_t *slot = &map->slots[i & (map->slot_count - 1)];

		if (!*slot || strcmp(map->entries.at[*slot - 1].key, key) == 0)
			return slot;
	}
}

bool map_has(const struct map *map, const char *key)
{
	return map->slots && *find_slot(map, key);
}

void *map_get(const struct map *map, const char *key)
{
	uint32_t index = map->slots ? *find_slot(map, key) : 0;

	return index ? map->entries.at[index - 1].value : NULL;
}

static void rehash(struct arena *arena, struct map *map)
{
	map->slot_count = map->slot_count ? map->slot_count * 4 : 16;
	map->slots = arena_array(arena, map->slot_count, sizeof(*map->slots));
	for (uint32_t i = 0; i < map->entries.n; i++)
		*find_slot(map, map->entries.at[i].key) = i + 1;
}

void map_put(struct arena *arena, struct map *map, const char *key, const void *value)
{
	uint32_t *slot;

	if (map->entries.n * 2 >= map->slot_count)
		rehash(arena, map);
	slot = find_slot(map, key);
	if (!*slot) {
		vec_add(arena, &map->entries)->key = arena_strdup(arena, key);
		*slot = (uint32_t)map->entries.n;
	}
	map->entries.at[*slot - 1].value = (void *)value;
}
