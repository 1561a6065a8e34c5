// SPDX-License-Identifier: GPL-2.0-only
#include "base/tool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/proc.h"
#include "base/str.h"

const char *tool_package(struct arena *arena, const char *name)
{
	static const char *const packages[][2] = {
		{ "pahole", "dwarves" },
		{ "spatch", "coccinelle" },
		{ "xz", "xz-utils" },
		{ "ld.lld", "lld" },
		{ "qemu-system-x86_64", "qemu-system-x86" },
		{ "qemu-system-aarch64", "qemu-system-arm" },
	};

	name = path_base(name);
	for (size_t i = 0; i < ARRAY_SIZE(packages); i++)
		if (str_eq(name, packages[i][0]))
			return packages[i][1];
	if (str_ends(name, "-gcc"))
		return arena_printf(arena, "gcc-%.*s", (int)(strlen(name) - strlen("-gcc")), name);
	return name;
}

bool tool_is_wrapper(const char *name)
{
	return str_ends_any(name, "ccache", "distcc", "icecc");
}

/* As in /usr/lib/ccache, where "gcc" is a link to ccache, which runs the next gcc on PATH. */
static bool stands_in(struct arena *arena, const char *path)
{
	const char *real = path_real(arena, path, NULL);

	return real && tool_is_wrapper(real) && !tool_is_wrapper(path);
}

static char *search(struct arena *arena, const char *name, bool past_wrappers)
{
	SCRATCH(scratch);
	const char *list = getenv("PATH");
	struct strv dirs = str_split(scratch, list ? list : "/usr/bin:/bin", ":");

	if (strchr(name, '/'))
		dirs = str_split(scratch, ".", "");
	vec_each(dir, &dirs) {
		const char *path = path_join(scratch, *dir, name);

		if (access(path, X_OK) == 0 && fs_is_file(path) &&
		    !(past_wrappers && stands_in(scratch, path))) {
			char *cwd = realpath(".", NULL);
			char *found = path_join(arena, cwd ? cwd : "", path);

			free(cwd);
			return found;
		}
	}
	return NULL;
}

char *tool_find(struct arena *arena, const char *name, struct error *err)
{
	char *path = search(arena, name, false);

	if (!path)
		error_set(err, "%s was not found; install the package %s ('perfvet setup' does)",
			  name, tool_package(arena, name));
	return path;
}

void tool_hash(struct hasher *hasher, const char *name)
{
	SCRATCH(scratch);
	const char *path = search(scratch, name, true);
	struct stat info;

	if (!path)
		path = search(scratch, path_base(name), true);
	if (!path || stat(path, &info) != 0) {
		hasher_str(hasher, NULL);
		return;
	}
	/* No inode or ctime: the same package on a new CI machine should find its cache valid. */
	hasher_str(hasher, arena_printf(scratch, "%s %jd %jd.%ld", path, (intmax_t)info.st_size,
					(intmax_t)info.st_mtim.tv_sec, info.st_mtim.tv_nsec));
}

const char *tool_version(struct arena *arena, const char *name)
{
	struct proc proc = { .timeout = 20, .merge = true };

	strv_add(arena, &proc.argv, name, "--version");
	if (!proc_check(arena, &proc, NULL) || !*proc.out)
		return NULL;
	return arena_strndup(arena, proc.out, strcspn(proc.out, "\r\n"));
}
