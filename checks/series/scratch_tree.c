// SPDX-License-Identifier: GPL-2.0-only
#include "series/scratch_tree.h"

#include <errno.h>
#include <string.h>

#include "base/fs.h"
#include "series/diff.h"

const struct overlay_file *scratch_snapshot(struct scratch_tree *tree, const char *path,
					    struct error *err)
{
	SCRATCH(scratch);
	struct overlay_file *file = arena_make(tree->arena, struct overlay_file);
	const char *data;
	size_t size;

	file->path = arena_strdup(tree->arena, path);
	file->mode = tree_mode(tree->writer.root, path);
	if (!file->mode)
		return file;
	data = tree_read(scratch, tree->writer.root, path, &size, err);
	if (!data)
		return NULL;
	file->digest = digest_of(data, size);
	file->blob = arena_printf(tree->arena, "%s/blobs/%s", tree->dir, file->digest.hex);
	return fs_exists(file->blob) || fs_write(file->blob, data, size, err) ? file : NULL;
}

static mode_t mode_now(const struct scratch_tree *tree, const char *path)
{
	const struct touched_path *tracked = map_get(&tree->tracked, path);

	return tracked ? tracked->now->mode : tree_mode(tree->base, path);
}

static bool removes(const struct patch *patch, const char *path)
{
	vec_each(file, &patch->files)
		if (str_eq(file->old_path, path) && !str_eq(file->new_path, path) && !file->copy)
			return true;
	return false;
}

/* The file or symlink that stands where @path needs a folder, or NULL. */
static const char *blocked_by(const struct scratch_tree *tree, const struct patch *patch,
			      const char *path, bool *in_base)
{
	*in_base = true;
	for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
		const char *parent = arena_strndup(tree->scratch, path, (size_t)(slash - path));
		bool tracked = map_has(&tree->tracked, parent);

		if ((tracked || *in_base) && mode_now(tree, parent) && !removes(patch, parent))
			return parent;
		*in_base = *in_base && !tree_mode(tree->base, parent);
	}
	return NULL;
}

static bool track(struct scratch_tree *tree, const char *path, bool in_base, struct error *err)
{
	SCRATCH(scratch);
	mode_t mode = in_base ? tree_mode(tree->base, path) : 0;
	struct touched_path *tracked;
	const char *data;
	size_t size;

	if (map_has(&tree->tracked, path))
		return true;
	if (mode && (!(data = tree_read(scratch, tree->base, path, &size, err)) ||
		     !tree_put(&tree->writer, path, mode, data, size, err)))
		return false;
	tracked = arena_make(tree->scratch, struct touched_path);
	tracked->base = tracked->now = scratch_snapshot(tree, path, err);
	map_put(tree->scratch, &tree->tracked, path, tracked);
	return tracked->base != NULL;
}

/* Whether the base has a folder at @path with a file that the series has not removed. */
static bool is_full_folder(const struct scratch_tree *tree, const struct patch *patch,
			   const char *path)
{
	SCRATCH(scratch);
	const char *dir = path_join(scratch, tree->base, path);
	struct tree_list list;

	if (tree_mode(tree->base, path) || !tree_scan(scratch, dir, NULL, &list, NULL))
		return false;
	vec_each(file, &list.files) {
		const char *below = path_join(scratch, path, file->path);

		if (mode_now(tree, below) && !removes(patch, below))
			return true;
	}
	return false;
}

/* Brings in a file of the base. Sets @refusal if the patch must not touch it. */
static bool bring_in(struct scratch_tree *tree, const struct patch *patch, const char *path,
		     const char **refusal, struct error *err)
{
	bool in_base;
	const char *parent = blocked_by(tree, patch, path, &in_base);

	if (parent && mode_now(tree, parent) == MODE_LINK)
		*refusal = arena_printf(tree->scratch,
					"the path goes through the symlink %s, which is refused",
					parent);
	else if (parent)
		*refusal = arena_printf(tree->scratch, "%s is a file, not a folder", parent);
	else if (in_base && is_full_folder(tree, patch, path))
		*refusal = "that is a folder, not a file";
	return *refusal || track(tree, path, in_base, err);
}

static const char *refuse_link(const struct scratch_tree *tree, const char *path)
{
	struct arena *scratch = tree->scratch;
	const char *target, *reached;
	size_t size;

	if (tree_mode(tree->writer.root, path) != MODE_LINK)
		return NULL;
	target = tree_read(scratch, tree->writer.root, path, &size, NULL);
	if (!target)
		return "its symlink cannot be read";
	reached = path_normal(scratch, path_join(scratch, path_dir(scratch, path), target));
	/* In "dir/../x", dir may be a symlink, and then ".." leads elsewhere than it seems to. */
	if (*reached != '/' && !str_eq(reached, "..") && !str_starts(reached, "../") &&
	    !strstr(arena_printf(scratch, "%s/", target + strspn(target, "./")), "/../"))
		return NULL;
	return arena_printf(scratch, "a symlink to %s, outside the tree, is refused", target);
}

/* As quilt does, with two lines of fuzz; but fuzz must not apply a patch a second time. */
static bool applies_with_fuzz(const struct scratch_tree *tree, const struct patch *patch)
{
	SCRATCH(scratch);
	const char *root = tree->writer.root;
	struct proc git = scratch_apply(scratch, root, patch->files.at, patch->files.n,
					(const char *const[]){ "-C1", NULL });

	if (failure_seems_applied(patch, root) || !proc_check(scratch, &git, NULL))
		return false;
	result_note(tree->result,
		    "patch %u applies only with fuzz: quilt takes it, git am would not",
		    patch->number);
	return true;
}

bool scratch_is_prose(const struct patch_file *file)
{
	const char *path = diff_file_path(file);

	return str_is_any(path, "MAINTAINERS", "CREDITS", ".mailmap") ||
	       (str_starts_any(path, "Documentation/", "tools/perf/") &&
		!strstr(path, "/Kconfig")) ||
	       (str_starts(path, "arch/") && strstr(path, "/boot/dts/"));
}

/* Such files move faster than the code, and a maintainer would put their hunks in by hand. */
static bool applies_but_for_prose(const struct scratch_tree *tree, const struct patch *patch)
{
	SCRATCH(scratch);
	const char *root = tree->writer.root;
	struct patch good = *patch, bad = *patch;
	struct proc git;

	if (!tree->has_code || failure_seems_applied(patch, root))
		return false;
	good.files = bad.files = (__typeof__(good.files)){ 0 };
	vec_each(file, &patch->files) {
		bool fails = scratch_is_prose(file) && !scratch_would_apply(root, file, 1, NULL);
		struct patch *side = fails ? &bad : &good;

		vec_push(scratch, &side->files, *file);
	}
	git = scratch_apply(scratch, root, good.files.at, good.files.n,
			    (const char *const[]){ NULL });
	if (!bad.files.n || (good.files.n && !proc_check(scratch, &git, NULL)))
		return false;
	vec_each(file, &bad.files) {
		struct patch one = *patch;
		struct finding *finding;

		one.files = (__typeof__(one.files)){ file, 1, 1 };
		finding = failure_diagnose(tree->result, &one, root, NULL);
		finding->severity = SEVERITY_WARNING;
		finding->cure = "Rebase that hunk. The code was checked without it.";
		finding->message =
			arena_printf(tree->result->arena, "%s; the code applies", finding->message);
	}
	return true;
}

/* git ends the line with the errno's text. Others are the patch's doing, as is an empty symlink. */
static bool ran_short(const char *said)
{
	static const int errors[] = { ENOSPC, EDQUOT, EFBIG,  EIO,   ENOMEM,
				      EROFS,  EMFILE, ENFILE, EACCES };
	SCRATCH(scratch);

	for (size_t i = 0; i < ARRAY_SIZE(errors); i++)
		if (strstr(said, arena_printf(scratch, ": %s\n", strerror(errors[i]))))
			return true;
	return false;
}

static bool run_git(struct scratch_tree *tree, const struct patch *patch, bool *applied,
		    struct error *err)
{
	SCRATCH(scratch);
	const char *root = tree->writer.root;
	struct proc git = scratch_apply(scratch, root, patch->files.at, patch->files.n,
					(const char *const[]){ NULL });

	tree->writer.ready[0] = '\0';
	if (!proc_run(scratch, &git, err))
		return false;
	/* A patch that fits, and was still not applied, met a full disk or the like. */
	if (git.status > 128 ||
	    (git.status && (!strstr(git.err, "error: ") ||
			    (ran_short(git.err) &&
			     scratch_would_apply(root, patch->files.at, patch->files.n, NULL)))))
		return error_set(err, "git apply failed in %s with status %d: %s", root, git.status,
				 str_trim(scratch, git.err));
	*applied = git.status == 0 || (patch->quilt && applies_with_fuzz(tree, patch)) ||
		   applies_but_for_prose(tree, patch);
	if (*applied && diff_lacks_context(patch->files.at, patch->files.n))
		result_note(tree->result,
			    "patch %u has no context (-U0), so it was placed by its line numbers; "
			    "git am would not take it",
			    patch->number);
	if (!*applied)
		failure_diagnose(tree->result, patch, root, git.err);
	return true;
}

bool scratch_patch(struct scratch_tree *tree, const struct patch *patch, bool *applied,
		   struct error *err)
{
	const char *refusal = NULL;

	*applied = false;
	if (patch->damage.why) {
		failure_of_damage(tree->result, patch);
		return true;
	}
	vec_each(file, &patch->files) {
		const char *const paths[] = { file->old_path, file->new_path };

		for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
			if (paths[i] && !bring_in(tree, patch, paths[i], &refusal, err))
				return false;
			if (refusal) {
				failure_add(tree->result, patch, paths[i], 0, refusal);
				return true;
			}
		}
	}
	if (!run_git(tree, patch, applied, err))
		return false;
	vec_each(file, &patch->files) {
		if (*applied && file->new_path && (refusal = refuse_link(tree, file->new_path))) {
			failure_add(tree->result, patch, file->new_path, 0, refusal);
			*applied = false;
		}
	}
	return true;
}
