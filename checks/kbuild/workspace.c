// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/workspace.h"

#include "base/str.h"

bool workspace_sync(struct workspace *workspace, const struct overlay *overlay, struct error *err)
{
	struct strv changed = { 0 };
	SCRATCH(scratch);

	if (workspace->tree && digest_eq(&workspace->laid, &overlay->digest))
		return true;
	if (!workspace->tree)
		workspace->tree = worktree_open(workspace->arena, workspace->cache,
						workspace->source, workspace->name, err);
	if (!workspace->tree ||
	    !worktree_checkout(scratch, workspace->tree, overlay, &changed, err))
		return false;
	vec_each(path, &changed)
		strv_push(workspace->arena, &workspace->changes,
			  arena_strdup(workspace->arena, *path));
	workspace->laid = overlay->digest;
	return true;
}
