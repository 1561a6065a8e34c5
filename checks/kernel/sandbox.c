// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/sandbox.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/jobs.h"
#include "base/str.h"

/* An allyesconfig vmlinux, with debug information, is below this. */
#define MAX_FILE ((off_t)8 << 30)

/* Not all of /usr and /etc: /usr/src may hold a CI job's checkout, and /etc has root's secrets. */
static const char system_paths[] =
	"{{,/usr,/usr/local}/{bin,sbin,lib,lib32,lib64},/usr{,/local}/{libexec,include,share},"
	"/usr/*-linux-*,/{nix,gnu}/store,/etc/{alternatives,ld.so.*,ccache.conf,clang,perl,python3*}}";
/* Below the folder that holds a tool's "bin". */
static const char tool_parts[] = "{lib/{gcc,clang},libexec/gcc,share/{bison,qemu},*-linux*/bin/..}";
static const char installation_parts[] = "{bin,lib,lib64,libexec,include}";

static const char *const devices[] = { "/dev/null", "/dev/zero", "/dev/random", "/dev/urandom",
				       NULL };

/* All that a confined program gets of the user's environment. */
static const char *const passed[] = {
	"KCFLAGS",     "KCPPFLAGS",	  "KAFLAGS",	     "LLVM_IAS",       "CF", "HOSTCFLAGS",
	"HOSTLDFLAGS", "PKG_CONFIG_PATH", "LD_LIBRARY_PATH", "CCACHE_DISABLE", NULL,
};
/* Not even an unconfined one gets what an outer make, a git hook or a kernel build has exported. */
static const char *const withheld[] = {
	"MAKE*",	 "MFLAGS",  "CC",     "HOSTCC",	 "LLVM",     "CFLAGS",
	"CPPFLAGS",	 "LDFLAGS", "OUTPUT", "srctree", "KBUILD_*", "KCONFIG_*",
	"sub_make_done", "GIT_*",   "LC_ALL", NULL,
};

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
		strv_push_unique(arena, &jail->readable, path_normal(arena, *path));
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

		show_parts(arena, jail, prefix, tool_parts);
		if (!is_personal(arena, prefix))
			show_parts(arena, jail, prefix, installation_parts);
	}
	if (!is_visible(jail, path) || !is_visible(jail, real))
		strv_push(arena, &jail->readable, path);
}

static bool show_tools(struct arena *arena, struct jail *jail, const char *dir,
		       const struct strv *tools)
{
	bool any = false;

	vec_each(tool, tools) {
		struct strv found = { 0 };

		if (dir ? !strchr(*tool, '/') : **tool == '/')
			found = expand(arena, path_join(arena, dir ? dir : "", *tool));
		vec_each(path, &found)
			show_tool(arena, jail, *path);
		any |= found.n != 0;
	}
	return any;
}

/* Returns the PATH to use: the user's, less the folders that have nothing for the build. */
static const char *show_toolchain(struct arena *arena, struct jail *jail, const struct strv *tools)
{
	struct strv libraries = list_in(arena, "LD_LIBRARY_PATH"), dirs = list_in(arena, "PATH");
	struct strv named = list_in(arena, "PERFVET_TOOLCHAIN"), kept = { 0 };
	struct error ignored;

	vec_each(path, &named)
		if (**path == '/')
			strv_push(arena, &jail->readable, *path);
	vec_each(dir, &libraries)
		if (**dir == '/' && !is_personal(arena, *dir))
			strv_push(arena, &jail->readable, *dir);
	show_tools(arena, jail, NULL, tools);
	strv_add(arena, &dirs, "/usr/bin", "/bin");
	vec_each(dir, &dirs) {
		const char *real = path_real(arena, *dir, &ignored);

		if (real && !strv_has(&kept, real) &&
		    (show_tools(arena, jail, real, tools) || is_visible(jail, real)))
			strv_push(arena, &kept, real);
	}
	return strv_join(arena, &kept, ":");
}

static bool is_listed(const char *setting, const char *const *names)
{
	SCRATCH(scratch);
	const char *name = arena_strndup(scratch, setting, strcspn(setting, "="));

	while (*names && fnmatch(*names, name, 0) != 0)
		names++;
	return *names != NULL;
}

bool sandbox_inherits(const struct sandbox *sandbox, const char *setting)
{
	char **known = environ;

	while (*known && !str_eq(*known, setting))
		known++;
	return *known && (sandbox_confines(sandbox) ? is_listed(setting, passed) :
						      !is_listed(setting, withheld));
}

void sandbox_enter(struct arena *arena, const struct sandbox *sandbox, struct proc *proc,
		   const struct sandbox_needs *needs)
{
	struct jail *jail = arena_make(arena, struct jail);
	struct strv own = proc->env;

	proc->own_env = true;
	proc->env = (struct strv){ 0 };
	for (char **setting = environ; *setting; setting++)
		if (sandbox_inherits(sandbox, *setting))
			strv_push(arena, &proc->env, *setting);
	strv_push_all(arena, &proc->env, own.at);
	strv_push(arena, &proc->env, arena_printf(arena, "TMPDIR=%s", needs->temp));
	if (!sandbox_confines(sandbox))
		return;
	jail->method = sandbox->method;
	jail->readable = expand(arena, system_paths);
	strv_add(arena, &proc->env, arena_printf(arena, "HOME=%s", needs->temp),
		 arena_printf(arena, "PATH=%s", show_toolchain(arena, jail, &needs->tools)));
	strv_push_all(arena, &jail->readable, needs->readable.at);
	strv_push_all(arena, &jail->writable, needs->writable.at);
	strv_push_all(arena, &jail->writable, devices);
	strv_add(arena, &jail->writable, needs->temp, jobs_fifo());
	proc->jail = jail;
}

/* Returns why @method does not work here, or NULL. */
static const char *try_method(struct arena *arena, enum jail_method method)
{
	const struct jail jail = { .method = method, .readable = expand(arena, system_paths) };
	struct proc shell = { .jail = &jail, .own_env = true, .timeout = 20 };
	struct error why;

	strv_add(arena, &shell.argv, "/bin/sh", "-c", ":");
	if (proc_check(arena, &shell, &why))
		return NULL;
	return shell.err && *shell.err ? str_trim(arena, shell.err) : arena_strdup(arena, why.text);
}

bool sandbox_open(struct arena *arena, enum sandbox_wish wish, struct sandbox *sandbox,
		  struct error *err)
{
	const char *why[JAIL_NONE];

	*sandbox = (struct sandbox){ .method = JAIL_NONE };
	if (wish == SANDBOX_OFF)
		return true;
	for (sandbox->method = 0; sandbox->method < JAIL_NONE; sandbox->method++) {
		why[sandbox->method] = try_method(arena, sandbox->method);
		if (!why[sandbox->method])
			return true;
	}
	sandbox->obstacle = arena_printf(
		arena, "this machine allows neither user namespaces (%s) nor Landlock (%s)",
		why[JAIL_NAMESPACES], why[JAIL_LANDLOCK]);
	return wish != SANDBOX_REQUIRED ||
	       error_set(err, "the sandbox cannot start: %s; allow one, or give --no-sandbox",
			 sandbox->obstacle);
}

const char *sandbox_note(struct arena *arena, const struct sandbox *sandbox)
{
	if (!sandbox->obstacle)
		return NULL;
	return arena_printf(arena, "This ran unconfined, without the sandbox: %s.",
			    sandbox->obstacle);
}

bool sandbox_confines(const struct sandbox *sandbox)
{
	return sandbox->method != JAIL_NONE;
}

const char *sandbox_kind(const struct sandbox *sandbox)
{
	return sandbox_confines(sandbox) ? "confined" : "unconfined";
}

/* Nothing of a jail outlives its program, so what is checked here cannot change. */
char *sandbox_file(struct arena *arena, const char *dir, const char *name, struct error *err)
{
	const char *path = path_join(arena, dir, name);
	char *real = path_real(arena, path, err);
	struct stat info;

	if (real && path_below(real, dir) && stat(real, &info) == 0 && S_ISREG(info.st_mode) &&
	    info.st_size <= MAX_FILE)
		return real;
	error_set(err, "the build did not leave %s as a plain file", name);
	return NULL;
}

char *sandbox_read(struct arena *arena, const char *dir, const char *name, size_t *size,
		   struct error *err)
{
	const char *path = sandbox_file(arena, dir, name, err);

	return path ? fs_read(arena, path, size, err) : NULL;
}
