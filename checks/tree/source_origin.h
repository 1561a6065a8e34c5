/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where a base comes from, and the copy that is kept of it; for source*.c alone.
 */
#ifndef PERFVET_TREE_SOURCE_ORIGIN_H
#define PERFVET_TREE_SOURCE_ORIGIN_H

#include "base/map.h"
#include "tree/source.h"

/* A file of the copy, as it was when we made it. */
struct copied {
	const char *token; /* changes when the origin's file does */
	const char *content; /* names the content, where the token does not */
	bool wanted;
};

struct copy {
	struct arena *arena;
	struct tree_writer writer;
	struct map files; /* path to struct copied: those that are intact */
	struct digest id;
};

struct origin {
	const char *path;
	const char *key; /* cheap to learn; changes whenever the content may have */
	const void *details;
	/* Calls copy_keep() or copy_note() for each file that is to stay, and sets .id. */
	bool (*fill)(const struct origin *origin, struct copy *copy, struct error *err);
};

/* Each fills in @origin, and the description, the notes and the commit or version of @source. */
bool origin_git(struct arena *arena, const char *repo, const char *commit, struct origin *origin,
		struct source *source, struct error *err);
bool origin_folder(struct arena *arena, const char *dir, const char *cache, struct origin *origin,
		   struct source *source, struct error *err);
bool origin_tarball(struct arena *arena, const char *path, struct origin *origin,
		    struct source *source, struct error *err);
bool origin_debian(struct arena *arena, struct cache *cache, const char *spec,
		   struct origin *origin, struct source *source, struct error *err);

/* Brings the family's copy up to date, holds it until @arena is freed, and completes @source. */
bool copy_open(struct arena *arena, struct cache *cache, const struct origin *origin,
	       struct source *source, struct error *err);
/* The copy's file at @path if it is intact and was made from @token; else NULL. */
const struct copied *copy_keep(struct copy *copy, const char *path, const char *token);
void copy_note(struct copy *copy, const char *path, const char *token, const char *content);

bool source_is_kernel(const char *dir);
/* Whether @spec is "latest" or a release, and no kernel tree here has that name. */
bool source_is_debian(const char *spec);

#endif
