/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A lasting copy of the base that is moved from patch to patch by rewriting only
 * the files that differ. A file whose content changes always gets a new time, and
 * no other does, so kbuild rebuilds exactly what it must.
 */
#ifndef PERFVET_TREE_WORKTREE_H
#define PERFVET_TREE_WORKTREE_H

#include "base/overlay.h"
#include "tree/source.h"

struct worktree {
	const char *dir; /* ours alone; object trees go beside "src" */
	const char *src;
};

/*
 * Locks the tree called @name of this source's family, or a spare if another run has
 * that, until @arena is freed. It is as the last run left it until the first
 * worktree_checkout(), which also repairs whatever a killed run, another base or damage
 * did to it.
 */
struct worktree *worktree_open(struct arena *arena, struct cache *cache,
			       const struct source *source, const char *name, struct error *err);

/*
 * Makes the tree equal to the base plus @overlay (NULL: the base alone), and adds the
 * paths that it had to write or delete to @changed, in @arena.
 */
bool worktree_checkout(struct arena *arena, struct worktree *tree, const struct overlay *overlay,
		       struct strv *changed, struct error *err);

#endif
