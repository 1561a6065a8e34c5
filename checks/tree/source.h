/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The base kernel: a pristine copy, in the cache, of a folder, a git commit, a
 * tarball or Debian's linux-source package. The user's tree is only ever read.
 */
#ifndef PERFVET_TREE_SOURCE_H
#define PERFVET_TREE_SOURCE_H

#include "base/tree.h"
#include "cache/cache.h"

#define SOURCE_DEFAULT "6.12"
#define SOURCE_LATEST "latest"

struct source {
	/* For people: "linux-source-6.12 6.12.1-1", "~/linux at 1a2b3c4d5e6f". */
	const char *description;
	const char *debian_version; /* of the package, or NULL */
	const char *commit; /* the full hash, or NULL */
	const char *family; /* names the slots that this base shares with its earlier states */
	const char *root; /* the copy; never written */
	struct digest id; /* changes whenever the content does */
	struct tree_list list; /* every file of the copy */
	struct strv notes; /* for the report: uncommitted changes, ... */
};

/* The top of the kernel git checkout that holds @path, or NULL. */
char *source_checkout(struct arena *arena, const char *path);
/* @named, else the checkout that holds the present folder, else SOURCE_DEFAULT. */
const char *source_choose(struct arena *arena, const char *named);

/*
 * @spec is what --kernel takes. For a checkout, @commit is the base (NULL: HEAD).
 * The copy stays as it is until @arena is freed.
 */
struct source *source_open(struct arena *arena, struct cache *cache, const char *spec,
			   const char *commit, struct error *err);

#endif
