// SPDX-License-Identifier: GPL-2.0-only
#include "cache/usage.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/tree.h"
#include "cache/store.h"

#define TRIM_INTERVAL (600 * NS_PER_SECOND)
#define DISK_BLOCK 4096

bool cache_parse_size(const char *text, uint64_t *bytes)
{
	static const char units[] = "KMGT";
	const char *unit;
	char *end;
	double size;

	if (!isdigit((unsigned char)*text))
		return false;
	size = strtod(text, &end);
	end += *end == ' ';
	unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
	if (unit) {
		size *= (double)((uint64_t)1 << 10 * (unit - units + 1));
		end += 1 + (end[1] == 'i');
	}
	if ((*end && strcasecmp(end, "B") != 0) || size > (double)(UINT64_MAX / 2))
		return false;
	*bytes = (uint64_t)size;
	return true;
}

static void add_item(struct arena *arena, struct cache_usage *usage, struct cache_item item)
{
	vec_push(arena, &usage->items, item);
	usage->bytes += item.bytes;
	usage->kind_bytes[item.kind] += item.bytes;
	usage->kind_count[item.kind]++;
}

static int64_t modified(const char *path)
{
	struct stat info;

	if (stat(path, &info) != 0)
		return 0;
	return info.st_mtim.tv_sec * NS_PER_SECOND + info.st_mtim.tv_nsec;
}

static bool is_kernel_tree(const char *path, bool folder)
{
	return folder && str_eq(path, "src");
}

static uint64_t slot_bytes(const char *dir)
{
	SCRATCH(scratch);
	const char *noted = cache_read_file(scratch, path_join(scratch, dir, SLOT_TREE_SIZE), NULL);
	struct tree_list list;
	uint64_t tree = 0;
	bool known = noted && str_to_u64(noted, &tree);

	tree_scan(scratch, dir, known ? is_kernel_tree : NULL, &list, NULL);
	return tree + list.disk + list.shared_disk;
}

static void measure_slots(struct arena *arena, const struct cache *cache, struct cache_usage *usage)
{
	const char *slots = path_join(arena, cache->store, STORE_SLOTS);
	struct strv names;

	fs_list(arena, slots, &names, NULL);
	vec_each(name, &names)
		add_item(arena, usage,
			 (struct cache_item){
				 CACHE_SLOT, *name, slot_bytes(path_join(arena, slots, *name)),
				 modified(store_lock_path(arena, cache, STORE_SLOTS, *name)) });
}

static void measure_files(struct arena *arena, const char *dir, enum cache_kind kind,
			  struct cache_usage *usage)
{
	SCRATCH(scratch);
	struct tree_list list;

	tree_scan(scratch, dir, NULL, &list, NULL);
	vec_each(file, &list.files) {
		uint64_t blocks = ((uint64_t)file->size + DISK_BLOCK - 1) / DISK_BLOCK;

		add_item(arena, usage,
			 (struct cache_item){ kind, path_join(arena, dir, file->path),
					      blocks * DISK_BLOCK, file->mtime });
	}
}

static int by_use(const void *left, const void *right)
{
	const struct cache_item *a = left, *b = right;

	return (a->used > b->used) - (a->used < b->used);
}

struct cache_usage cache_measure(struct arena *arena, const struct cache *cache)
{
	struct cache_usage usage = { .cap = cache->cap };

	measure_slots(arena, cache, &usage);
	measure_files(arena, path_join(arena, cache->store, STORE_RESULTS), CACHE_RESULT, &usage);
	measure_files(arena, path_join(arena, cache->store, STORE_CCACHE), CACHE_CCACHE, &usage);
	if (usage.items.n)
		qsort(usage.items.at, usage.items.n, sizeof(struct cache_item), by_use);
	return usage;
}

void cache_trim(struct cache *cache, uint64_t limit)
{
	SCRATCH(scratch);
	struct cache_usage usage;

	store_sweep(cache);
	usage = cache_measure(scratch, cache);
	vec_each(item, &usage.items) {
		if (limit && usage.bytes <= limit)
			break;
		if (item->kind == CACHE_SLOT ? store_evict(cache, STORE_SLOTS, item->name) :
					       unlink(item->name) == 0)
			usage.bytes -= item->bytes;
	}
}

void store_trim_if_due(struct cache *cache)
{
	SCRATCH(scratch);
	const char *stamp = path_join(scratch, cache->store, "trimmed");
	const char *cap = arena_printf(scratch, "%" PRIu64, cache->cap);

	if (!cache->grew && cache->written < cache->cap / 1000 &&
	    llabs(tree_now() - modified(stamp)) < TRIM_INTERVAL &&
	    str_eq(cache_read_file(scratch, stamp, NULL), cap)) {
		store_sweep(cache);
		return;
	}
	cache_trim(cache, cache->cap);
	cache_write_file(stamp, cap, strlen(cap), NULL);
}
