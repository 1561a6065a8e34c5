// SPDX-License-Identifier: GPL-2.0-only
#include "tree/source.h"

#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/git.h"
#include "base/str.h"
#include "tree/source_origin.h"

static bool has_kernel_makefile(const char *dir)
{
	SCRATCH(scratch);
	struct error ignored;
	const char *text = fs_read_input(scratch, path_join(scratch, dir, "Makefile"), "a Makefile",
					 INPUT_LIMIT, NULL, &ignored);

	return text && strstr(text, "\nPATCHLEVEL");
}

bool source_is_kernel(const char *dir)
{
	SCRATCH(scratch);

	return has_kernel_makefile(dir) || (fs_is_file(path_join(scratch, dir, "Makefile")) &&
					    fs_is_file(path_join(scratch, dir, "Kconfig")));
}

/* A sparse checkout may leave the top files out of the folder. */
static bool head_is_kernel(const char *repo)
{
	SCRATCH(scratch);

	return str_eq(
		git_ask(scratch, repo, "ls-tree", "--name-only", "HEAD", "Kconfig", "Makefile"),
		"Kconfig\nMakefile");
}

char *source_checkout(struct arena *arena, const char *path)
{
	struct error ignored;
	char *dir = fs_is_dir(path) ? path_real(arena, path, &ignored) : NULL;

	for (; dir && !str_eq(dir, "/"); dir = path_dir(arena, dir)) {
		if (fs_exists(path_join(arena, dir, ".git")))
			return source_is_kernel(dir) || head_is_kernel(dir) ? dir : NULL;
		/* A tree that was unpacked inside a checkout is not part of it. */
		if (has_kernel_makefile(dir))
			break;
	}
	return NULL;
}

const char *source_choose(struct arena *arena, const char *named)
{
	const char *kernel = named ? named : source_checkout(arena, ".");

	return kernel ? kernel : SOURCE_DEFAULT;
}

static bool find_origin(struct arena *arena, struct cache *cache, const char *spec,
			const char *commit, struct origin *origin, struct source *source,
			struct error *err)
{
	const char *repo, *path;

	if (source_is_debian(spec))
		return origin_debian(arena, cache, spec, origin, source, err);
	path = path_real(arena, spec, err);
	if (!path)
		return error_set(err,
				 "%s; --kernel takes a source folder, a git checkout, a tarball, "
				 "a Debian release such as 6.12, or latest",
				 err->text);
	repo = source_checkout(arena, path);
	if (repo)
		return origin_git(arena, repo, commit, origin, source, err);
	if (!fs_is_dir(path))
		return origin_tarball(arena, path, origin, source, err);
	if (!source_is_kernel(path))
		return error_set(err,
				 "%s is not a kernel tree: it lacks the top Makefile and Kconfig",
				 spec);
	return origin_folder(arena, path, cache_root(cache), origin, source, err);
}

struct source *source_open(struct arena *arena, struct cache *cache, const char *spec,
			   const char *commit, struct error *err)
{
	struct source *source = arena_make(arena, struct source);
	struct origin origin = { 0 };

	if (!find_origin(arena, cache, spec, commit, &origin, source, err))
		return NULL;
	if (commit && !source->commit)
		strv_push(arena, &source->notes,
			  arena_printf(arena,
				       "the series is based on commit %.12s, but was applied to %s",
				       commit, source->description));
	if (!source->family)
		source->family = arena_printf(arena, "%.24s-%.8s", path_base(origin.path),
					      digest_of(origin.path, strlen(origin.path)).hex);
	return copy_open(arena, cache, &origin, source, err) ? source : NULL;
}
