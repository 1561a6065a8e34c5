// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/sandbox.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/jobs.h"
#include "base/str.h"
#include "kbuild/visible.h"

/* An allyesconfig vmlinux, with debug information, is below this. */
#define MAX_FILE ((off_t)8 << 30)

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
	struct strv own = proc->env, flags = { 0 };

	proc->own_env = true;
	proc->env = (struct strv){ 0 };
	for (char **setting = environ; *setting; setting++)
		if (sandbox_inherits(sandbox, *setting))
			strv_push(arena, &proc->env, *setting);
	strv_push_all(arena, &proc->env, own.at);
	strv_push(arena, &proc->env, arena_printf(arena, "TMPDIR=%s", needs->temp));
	if (!sandbox_confines(sandbox))
		return;
	strv_push_all(arena, &flags, needs->flags.at);
	for (const char *const *name = passed; *name; name++)
		strv_add(arena, &flags, getenv(*name));
	jail->method = sandbox->method;
	jail->readable = visible_system(arena);
	strv_add(arena, &proc->env, arena_printf(arena, "HOME=%s", needs->temp),
		 arena_printf(arena, "PATH=%s",
			      visible_toolchain(arena, jail, &needs->tools, &flags)));
	strv_push_all(arena, &jail->readable, needs->readable.at);
	strv_push_all(arena, &jail->writable, needs->writable.at);
	strv_push_all(arena, &jail->writable, devices);
	strv_add(arena, &jail->writable, needs->temp, jobs_fifo());
	proc->jail = jail;
}

/* Sets @why if @method does not work here. A machine that is only slow must not pass for that. */
static bool try_method(struct arena *arena, enum jail_method method, const char **why,
		       struct error *err)
{
	const struct jail jail = { .method = method, .readable = visible_system(arena) };
	struct proc shell = { .jail = &jail, .own_env = true, .timeout = 60 };

	strv_add(arena, &shell.argv, "/bin/sh", "-c", ":");
	if (!proc_check(arena, &shell, err))
		*why = str_trim(arena, shell.err && *shell.err ? shell.err : err->text);
	return !shell.timed_out || error_prefix(err, "the sandbox cannot start");
}

bool sandbox_open(struct arena *arena, enum sandbox_wish wish, struct sandbox *sandbox,
		  struct error *err)
{
	const char *why[JAIL_NONE] = { 0 };

	*sandbox = (struct sandbox){ .method = JAIL_NONE };
	if (wish == SANDBOX_OFF)
		return true;
	for (sandbox->method = 0; sandbox->method < JAIL_NONE; sandbox->method++) {
		if (!try_method(arena, sandbox->method, &why[sandbox->method], err))
			return false;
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
	if (sandbox->trial)
		return sandbox_confines(sandbox) ? "confined-trial" : "unconfined-trial";
	return sandbox_confines(sandbox) ? "confined" : "unconfined";
}

void sandbox_hash(const struct sandbox *sandbox, struct hasher *hasher)
{
	hasher_str(hasher, sandbox_kind(sandbox));
	hasher_str(hasher, getenv("PERFVET_TOOLCHAIN"));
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
