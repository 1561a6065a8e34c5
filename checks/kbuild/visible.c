// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/visible.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/str.h"

/* Not all of /usr and /etc: /usr/src may hold a CI job's checkout, and /etc has root's secrets. */
static const char system_paths[] =
	"{{,/usr,/usr/local}/{bin,sbin,lib,lib32,lib64},/usr{,/local}/{libexec,include,share},"
	"/usr/*-linux-*,/{nix,gnu}/store,/etc/{alternatives,ld.so.*,ccache.conf,clang,perl,python3*}}";
/* Below the folder that holds a tool's "bin". */
static const char tool_parts[] = "{lib/{gcc,clang},lib{,64}/*.so*,libexec/gcc,share/{bison,qemu},"
				 "*-{linux,elf,eabi}*/bin/..}";
static const char installation_parts[] = "{bin,lib,lib64,libexec,include}";

static struct strv list_in(struct arena *arena, const char *variable)
{
	const char *value = getenv(variable);

	return str_split(arena, value ? value : "", ":");
}

static struct strv expand(struct arena *arena, const char *pattern)
{
	struct strv paths = { 0 };
	glob_t found;

	if (glob(pattern, GLOB_BRACE, NULL, &found) != 0)
		return paths;
	for (size_t i = 0; i < found.gl_pathc; i++)
		strv_push(arena, &paths, arena_strdup(arena, found.gl_pathv[i]));
	globfree(&found);
	return paths;
}

struct strv visible_system(struct arena *arena)
{
	return expand(arena, system_paths);
}

static bool covers(const char *dir, const char *path)
{
	return str_eq(dir, path) || path_below(path, dir);
}

static bool is_visible(const struct jail *jail, const char *path)
{
	vec_each(dir, &jail->readable)
		if (covers(*dir, path))
			return true;
	return false;
}

/* Whether @dir is, or holds, a folder where the user keeps all sorts of things. */
static bool is_personal(struct arena *arena, const char *dir)
{
	struct error ignored;
	const char *home = getenv("HOME") ? path_real(arena, getenv("HOME"), &ignored) : NULL;
	const char *real = path_real(arena, dir, &ignored);

	return !real || covers(real, "/tmp") ||
	       (home && covers(real, path_join(arena, home, ".local")));
}

static void show_parts(struct arena *arena, struct jail *jail, const char *prefix,
		       const char *parts)
{
	struct strv found = expand(arena, path_join(arena, prefix, parts));

	vec_each(path, &found)
		if (!is_visible(jail, path_normal(arena, *path)))
			strv_push(arena, &jail->readable, path_normal(arena, *path));
}

/* A tool in PREFIX/bin needs its installation, but ~/bin/sparse must not reveal all of ~/bin. */
static void show_tool(struct arena *arena, struct jail *jail, const char *path)
{
	struct error ignored;
	const char *real = path_real(arena, path, &ignored);
	const char *dir = real ? path_dir(arena, real) : NULL;

	if (!real || !fs_is_file(real) || access(real, X_OK) != 0)
		return;
	if (!is_visible(jail, real) && str_eq(path_base(dir), "bin")) {
		const char *prefix = path_dir(arena, dir);

		if (!is_personal(arena, prefix))
			show_parts(arena, jail, prefix, installation_parts);
		show_parts(arena, jail, prefix, tool_parts);
	}
	if (!is_visible(jail, path) || !is_visible(jail, real))
		strv_push(arena, &jail->readable, path);
}

static void show_tools(struct arena *arena, struct jail *jail, const char *dir,
		       const struct strv *tools)
{
	vec_each(tool, tools) {
		struct strv found = { 0 };

		if (dir ? !strchr(*tool, '/') : **tool == '/')
			found = expand(arena, path_join(arena, dir ? dir : "", *tool));
		vec_each(path, &found)
			show_tool(arena, jail, *path);
	}
}

static void show_path(struct arena *arena, struct jail *jail, const char *path)
{
	struct error ignored;
	const char *real = path_real(arena, path, &ignored);

	if (real)
		strv_add(arena, &jail->readable, real, *path == '/' ? path : NULL);
}

/* "-I/opt/include -include /opt/x.h", or "/opt/lib:/opt/lib64". */
static void show_flags(struct arena *arena, struct jail *jail, const char *flags)
{
	struct strv words = str_split(arena, flags, " \t:,=");

	vec_each(word, &words) {
		const char *path = **word == '-' ? strchr(*word, '/') : *word;

		if (path && *path == '/' && !is_personal(arena, path))
			show_path(arena, jail, path);
	}
}

/* Under Landlock, make would find a ~/bin/sed that it may not run, and not go on to the next. */
static void show_namesakes(struct arena *arena, struct jail *jail, const char *dir)
{
	struct error ignored;
	struct strv names;

	fs_list(arena, dir, &names, &ignored);
	vec_each(name, &names) {
		const char *real = path_real(arena, path_join(arena, dir, *name), &ignored);

		if (real && !is_visible(jail, real) &&
		    fs_exists(path_join(arena, "/usr/bin", *name)))
			show_tool(arena, jail, real);
	}
}

static bool shows_part_of(struct arena *arena, const struct jail *jail, const char *dir)
{
	vec_each(path, &jail->readable)
		if (str_eq(path_dir(arena, *path), dir))
			return true;
	return false;
}

static struct strv search_path(struct arena *arena)
{
	struct strv dirs = list_in(arena, "PATH"), real_dirs = { 0 };
	struct error ignored;

	strv_add(arena, &dirs, "/usr/bin", "/bin");
	vec_each(dir, &dirs) {
		const char *real = path_real(arena, *dir, &ignored);

		if (real)
			strv_push_unique(arena, &real_dirs, real);
	}
	return real_dirs;
}

const char *visible_toolchain(struct arena *arena, struct jail *jail, const struct strv *tools,
			      const struct strv *flags)
{
	struct strv named = list_in(arena, "PERFVET_TOOLCHAIN"), dirs = search_path(arena);
	struct strv kept = { 0 };

	show_tools(arena, jail, NULL, tools);
	vec_each(dir, &dirs)
		show_tools(arena, jail, *dir, tools);
	vec_each(path, &named)
		show_path(arena, jail, *path);
	vec_each(text, flags)
		show_flags(arena, jail, *text);
	vec_each(dir, &dirs) {
		if (!is_visible(jail, *dir) && !shows_part_of(arena, jail, *dir))
			continue;
		if (jail->method == JAIL_LANDLOCK && !is_visible(jail, *dir))
			show_namesakes(arena, jail, *dir);
		strv_push(arena, &kept, *dir);
	}
	return strv_join(arena, &kept, ":");
}
