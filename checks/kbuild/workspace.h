/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A work tree that is opened, and moved to a patch, only when something needs
 * real files. A run whose results are all cached never touches it.
 */
#ifndef PERFVET_KBUILD_WORKSPACE_H
#define PERFVET_KBUILD_WORKSPACE_H

#include "kbuild/sandbox.h"
#include "tree/view.h"
#include "tree/worktree.h"

struct workspace {
	struct arena *arena;
	struct cache *cache;
	const struct source *source;
	const char *name;
	const struct sandbox *sandbox; /* may be NULL if nothing is built in it */
	bool links; /* whole kernels are built in it */

	struct worktree *tree; /* NULL until it is needed */
	struct digest laid; /* of the overlay that the tree holds */
	/* Every path rewritten so far, oldest first. A reader remembers how far it got. */
	struct strv changes;
};

/* Makes the tree equal to the base plus @overlay. */
bool workspace_sync(struct workspace *workspace, const struct overlay *overlay, struct error *err);

#endif
