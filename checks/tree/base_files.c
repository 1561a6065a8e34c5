// SPDX-License-Identifier: GPL-2.0-only
#include "tree/base_files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/proc.h"
#include "base/str.h"
#include "tree/paths.h"

/* To link more files than this into a folder of their own takes longer than to search all. */
#define MAX_CHANGED 10000

/* The copy gives each file the time at which it wrote it, so the oldest names the copy. */
static void time_span(const struct tree_list *list, int64_t *oldest, int64_t *newest)
{
	*oldest = INT64_MAX;
	*newest = 0;
	vec_each(file, &list->files) {
		*oldest = file->mtime < *oldest ? file->mtime : *oldest;
		*newest = file->mtime > *newest ? file->mtime : *newest;
	}
}

/*
 * @earlier is a time, and on the next lines grep's output then. Adds those that still hold to
 * @kept, and returns a folder of the files that are newer; or NULL, to search the whole base.
 */
static const char *carry_over(struct cache *cache, const struct source *source, const char *earlier,
			      struct strv *kept, struct arena *arena)
{
	char *rest;
	const int64_t then = strtoll(earlier, &rest, 10);
	struct tree_writer writer = { .root = cache_temp_dir(arena, cache, NULL) };
	struct strv lines = str_split(arena, rest, "\n");
	size_t changed = 0;

	vec_each(file, &source->list.files)
		if (!writer.root ||
		    (file->mtime > then &&
		     (++changed > MAX_CHANGED || !tree_link(&writer, source->root, file, NULL))))
			return NULL;
	vec_each(line, &lines) {
		const struct tree_file *file =
			tree_find(&source->list, arena_strndup(arena, *line, strcspn(*line, ":")));

		if (file && file->mtime <= then)
			strv_push(arena, kept, *line);
	}
	return writer.root;
}

static char *search(struct arena *arena, struct cache *cache, const struct source *source,
		    struct proc *grep, struct error *err)
{
	SCRATCH(scratch);
	struct strv lines = { 0 };
	int64_t oldest, newest;
	struct hasher hasher;
	struct digest key;
	const char *earlier;
	char *text;

	time_span(&source->list, &oldest, &newest);
	hasher_init(&hasher, "last grep");
	hasher_str(&hasher, source->root);
	hasher_add(&hasher, &oldest, sizeof(oldest));
	hasher_strv(&hasher, &grep->argv);
	key = hasher_finish(&hasher);
	earlier = cache_get(scratch, cache, &key, NULL);
	grep->cwd = earlier ? carry_over(cache, source, earlier, &lines, scratch) : NULL;
	if (!grep->cwd)
		grep->cwd = source->root;
	if (!proc_run(scratch, grep, err))
		return NULL;
	if (grep->status > 1)
		return error_null(err, "grep failed in %s: %s", source->root, grep->err);
	strv_push_all(scratch, &lines, str_split(scratch, grep->out, "\n").at);
	strv_sort(&lines);
	text = strv_join(arena, &lines, "\n");
	earlier = arena_printf(scratch, "%" PRId64 "\n%s", newest, text);
	cache_put(cache, &key, earlier, strlen(earlier));
	return text;
}

bool base_grep(struct arena *arena, struct cache *cache, const struct source *source,
	       const struct strv *flags, const char *pattern, struct strv *lines, struct error *err)
{
	struct proc grep = { 0 };
	struct hasher hasher;
	struct digest key;
	const char *text;

	strv_add(arena, &grep.argv, "grep", "-rIE", "--exclude-dir=Documentation");
	strv_push_all(arena, &grep.argv, flags->at);
	strv_add(arena, &grep.argv, "-e", pattern);
	hasher_init(&hasher, "grep");
	hasher_str(&hasher, source->id.hex);
	hasher_strv(&hasher, &grep.argv);
	key = hasher_finish(&hasher);
	text = cache_get(arena, cache, &key, NULL);
	if (!text) {
		text = search(arena, cache, source, &grep, err);
		if (!text)
			return false;
		cache_put(cache, &key, text, strlen(text));
	}
	*lines = str_split(arena, text, "\n");
	return true;
}

static bool is_part(const char *path, enum base_part part)
{
	if (str_eq(path, "Makefile") ||
	    str_starts_any(path, "scripts/", "tools/docs/", "tools/lib/python/"))
		return true;
	/* The quick answer for most files. */
	if (part == BASE_SCRIPTS || str_ends_any(path, ".dts", ".dtsi", ".rst", ".yaml") ||
	    (str_ends_any(path, ".c", ".h") && !str_starts_any(path, "arch/", "tools/objtool/")))
		return false;
	if (part == BASE_KCONFIG)
		return strstr(path, "/configs/") || path_kind(path) == PATH_KCONFIG;
	return !str_starts(path_base(path), "Kconfig") &&
	       (path_kind(path) == PATH_GENERATOR || path_kind(path) == PATH_KCONFIG);
}

static struct digest part_digest(const struct source *source, enum base_part part)
{
	struct hasher hasher;

	hasher_init(&hasher, "part");
	vec_each(file, &source->list.files) {
		if (is_part(file->path, part)) {
			SCRATCH(scratch);
			size_t size = 0;
			const char *data =
				tree_read(scratch, source->root, file->path, &size, NULL);

			hasher_str(&hasher, file->path);
			hasher_add(&hasher, data, size);
		} else if (part == BASE_GENERATORS && str_starts(file->path, "arch/") &&
			   path_is_public_header(file->path)) {
			/* kbuild wraps the generic header of each that an architecture lacks. */
			hasher_str(&hasher, file->path);
		}
	}
	return hasher_finish(&hasher);
}

void base_hash(struct cache *cache, const struct source *source, enum base_part part,
	       struct hasher *hasher)
{
	static struct digest asked[BASE_GENERATORS + 1], answers[BASE_GENERATORS + 1];
	SCRATCH(scratch);
	struct hasher question;
	struct digest key;

	hasher_init(&question, "base part");
	hasher_str(&question, source->id.hex);
	hasher_add(&question, &part, sizeof(part));
	key = hasher_finish(&question);
	if (!digest_eq(&key, &asked[part])) {
		size_t size = 0;
		const char *saved = cache_get(scratch, cache, &key, &size);

		if (saved && size == sizeof(struct digest)) {
			memcpy(&answers[part], saved, size);
		} else {
			answers[part] = part_digest(source, part);
			cache_put(cache, &key, &answers[part], sizeof(struct digest));
		}
		asked[part] = key;
	}
	hasher_str(hasher, answers[part].hex);
}
