/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which C files and headers of a kernel define or allocate a struct. The whole tree is
 * read once for each base; after that only the files that a series touches can differ.
 */
#ifndef PERFVET_STAGES_LAYOUT_SEARCH_H
#define PERFVET_STAGES_LAYOUT_SEARCH_H

#include "base/map.h"
#include "cache/cache.h"

struct source_search {
	struct arena *arena;
	struct cache *cache; /* may be NULL */
	const struct digest *base; /* NULL if the tree has no lasting name */
	const char *root;
	const struct strv *touched; /* may be NULL */
	struct map matches; /* by the name of the query */
};

struct source_query {
	const char *name; /* its key in the cache, so it must say all that .context does */
	bool (*matches)(const char *text, const void *context);
	const void *context;
};

/* Sorted, and relative to the root. They include every match, but not each of them matches. */
bool search_tree(struct arena *arena, struct source_search *search,
		 const struct source_query *query, struct strv *paths, struct error *err);
/* NULL if there is no such file. */
const char *search_read(struct arena *arena, const struct source_search *search, const char *path);

struct type_name {
	const char *keyword, *name;
	const char *file; /* the end of its path; may be NULL */
};

/* The files that seem to define it, for any architecture. Only compiling one proves that. */
bool search_type(struct arena *arena, struct source_search *search, const struct type_name *wanted,
		 struct strv *files, struct error *err);
/* The C files beside @header that include it. */
struct strv search_includers(struct arena *arena, const struct source_search *search,
			     const char *header);

#endif
