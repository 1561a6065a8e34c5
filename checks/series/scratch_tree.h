/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The folder where patches are applied, and what is said of one that does not
 * apply there; for series/ alone.
 */
#ifndef PERFVET_SERIES_SCRATCH_TREE_H
#define PERFVET_SERIES_SCRATCH_TREE_H

#include "base/map.h"
#include "base/overlay.h"
#include "base/proc.h"
#include "base/tree.h"
#include "finding/result.h"
#include "series/series.h"

/* A touched path: what the base has there, and what the last patch left. */
struct touched_path {
	const struct overlay_file *base, *now;
};

struct scratch_tree {
	struct arena *arena, *scratch; /* for the snapshots, and for all else */
	const char *base, *dir;
	struct tree_writer writer;
	struct map tracked;
	struct result *result;
	bool has_code; /* some patch of the series changes more than prose */
};

/* Whether the file is one that no kernel build reads, such as MAINTAINERS or a manual. */
bool scratch_is_prose(const struct patch_file *file);
/*
 * Sets @applied, or else adds the finding. Prose that does not apply is a finding too, and leaves
 * the rest applied. The caller updates each .now.
 */
bool scratch_patch(struct scratch_tree *tree, const struct patch *patch, bool *applied,
		   struct error *err);
/* What is at @path now, with its content kept as a blob. */
const struct overlay_file *scratch_snapshot(struct scratch_tree *tree, const char *path,
					    struct error *err);

/* "git apply" of @count files in the folder @root, with further @flags, ready to run. */
struct proc scratch_apply(struct arena *arena, const char *root, const struct patch_file *files,
			  size_t count, const char *const *flags);
/* "git apply --check", which writes nothing. @flag may be NULL. */
bool scratch_would_apply(const char *root, const struct patch_file *files, size_t count,
			 const char *flag);

/* Adds the "apply-failed" finding; @path and @hunk (from 1) may be NULL and 0. */
struct finding *failure_add(struct result *result, const struct patch *patch, const char *path,
			    unsigned int hunk, const char *why);
void failure_of_damage(struct result *result, const struct patch *patch);
void failure_of_merged(struct result *result, const struct patch *patch, enum severity severity);
bool failure_seems_applied(const struct patch *patch, const char *root);
/* Finds the file, the hunk and the likely cause. @said is what git printed, or NULL. */
struct finding *failure_diagnose(struct result *result, const struct patch *patch, const char *root,
				 const char *said);

#endif
