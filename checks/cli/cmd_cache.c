// SPDX-License-Identifier: GPL-2.0-only
/* perfvet cache: what the cache holds, emptying it, and the path of a pristine kernel. */
#include <inttypes.h>

#include "base/str.h"
#include "cache/usage.h"
#include "cli/commands.h"
#include "tree/source.h"

static const char *size_text(struct arena *arena, uint64_t bytes)
{
	static const char units[] = "KMGT";
	double size = (double)bytes / 1024;
	size_t unit = 0;

	while (size >= 1024 && units[unit + 1]) {
		size /= 1024;
		unit++;
	}
	return arena_printf(arena, "%.1f %ciB", size, units[unit]);
}

static const char *age_text(struct arena *arena, int64_t used)
{
	int64_t minutes = (tree_now() - used) / NS_PER_SECOND / 60;

	if (minutes < 120)
		return arena_printf(arena, "%" PRId64 " min", minutes);
	if (minutes < 48 * 60)
		return arena_printf(arena, "%" PRId64 " hours", minutes / 60);
	return arena_printf(arena, "%" PRId64 " days", minutes / 60 / 24);
}

static void show_text(struct arena *arena, const char *root, const struct cache_usage *usage)
{
	printf("%s: %s of at most %s (PERFVET_CACHE_SIZE)\n", str_printable(arena, root),
	       size_text(arena, usage->bytes), size_text(arena, usage->cap));
	printf("%12s  %" PRIu64 " results\n", size_text(arena, usage->kind_bytes[CACHE_RESULT]),
	       usage->kind_count[CACHE_RESULT]);
	printf("%12s  ccache\n", size_text(arena, usage->kind_bytes[CACHE_CCACHE]));
	vec_each(item, &usage->items)
		if (item->kind == CACHE_SLOT)
			printf("%12s  %s, used %s ago\n", size_text(arena, item->bytes),
			       str_printable(arena, item->name), age_text(arena, item->used));
}

static void show_json(struct arena *arena, const char *root, const struct cache_usage *usage)
{
	json_t *trees = json_array();

	vec_each(item, &usage->items)
		if (item->kind == CACHE_SLOT)
			json_array_append_new(trees,
					      json_pack("{so sI sI}", "name", json_text(item->name),
							"bytes", (json_int_t)item->bytes, "used",
							(json_int_t)(item->used / NS_PER_SECOND)));
	json_dumpf(json_keep(arena, json_pack("{so sI sI s{sI sI} s{sI} so}", "path",
					      json_text(root), "bytes", (json_int_t)usage->bytes,
					      "cap", (json_int_t)usage->cap, "results", "count",
					      (json_int_t)usage->kind_count[CACHE_RESULT], "bytes",
					      (json_int_t)usage->kind_bytes[CACHE_RESULT], "ccache",
					      "bytes", (json_int_t)usage->kind_bytes[CACHE_CCACHE],
					      "trees", trees)),
		   stdout, JSON_INDENT(2));
	putchar('\n');
}

static bool show(struct arena *arena, struct cache *cache, const struct args *args,
		 struct error *err)
{
	struct cache_usage usage;
	bool json;

	if (!args_wants_json(args, &json, err))
		return false;
	usage = cache_measure(arena, cache);
	(json ? show_json : show_text)(arena, cache_root(cache), &usage);
	return true;
}

static bool clean(struct arena *arena, struct cache *cache, const struct args *args,
		  struct error *err)
{
	const char *keep = args_get(args, "keep");
	uint64_t limit = 0, before, after;

	if (keep && !cache_parse_size(keep, &limit))
		return error_set(err, "--keep takes a size such as 500M or 2G, not '%s'", keep);
	before = cache_measure(arena, cache).bytes;
	cache_trim(cache, limit);
	after = cache_measure(arena, cache).bytes;
	printf("freed %s; %s left%s\n", size_text(arena, before > after ? before - after : 0),
	       size_text(arena, after), after > limit ? ", which another run is using" : "");
	return true;
}

static bool print_source(struct arena *arena, struct cache *cache, const struct args *args,
			 struct error *err)
{
	const struct source *source = source_open(arena, cache, args->operands.at[1], NULL, err);

	if (source)
		puts(source->root);
	return source != NULL;
}

static const struct action {
	const char *name;
	size_t operands;
	bool (*run)(struct arena *arena, struct cache *cache, const struct args *args,
		    struct error *err);
} actions[] = { { "show", 0, show }, { "clean", 0, clean }, { "source", 1, print_source } };

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	const char *name = args->operands.n ? args->operands.at[0] : "show";
	size_t operands = args->operands.n ? args->operands.n - 1 : 0;

	for (const struct action *action = actions; action < actions + ARRAY_SIZE(actions);
	     action++) {
		struct cache *cache;

		if (!str_eq(action->name, name) || action->operands != operands)
			continue;
		cache = cache_open(arena, true, err);
		return cache && action->run(arena, cache, args, err) ? 0 : COMMAND_FAILED;
	}
	return command_error(err, "usage: perfvet cache %s", args->command->operands);
}

static const struct flag flags[] = {
	{ "format", "FORMAT", "show: text (default) or json", 0, false },
	{ "keep", "SIZE", "clean: keep this much of what was used last", 0, false },
	{ 0 },
};

const struct command cmd_cache = {
	.name = "cache",
	.operands = "[show | clean | source SRC]",
	.max_operands = 2,
	.summary = "show or empty the cache, or print the path of its copy of a kernel",
	.flags = flags,
	.run = run,
};
