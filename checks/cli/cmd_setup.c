// SPDX-License-Identifier: GPL-2.0-only
/* perfvet setup: install what a kernel needs and this machine lacks. */
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/jobs.h"
#include "base/progress.h"
#include "base/str.h"
#include "cli/commands.h"
#include "cli/doctor.h"
#include "kbuild/toolchain.h"
#include "tree/apt.h"
#include "tree/source.h"

/* Not through base/proc: sudo can ask for a password only in the terminal's process group. */
static bool install_packages(struct arena *arena, const struct strv *arguments, struct error *err)
{
	const char *script = data_path(arena, "ci/setup", err);
	struct strv argv = { 0 };
	int status;
	pid_t pid;

	if (!script)
		return false;
	strv_add(arena, &argv, script, "--for", "run");
	strv_push_all(arena, &argv, arguments->at);
	progress_clear();
	errno = posix_spawn(&pid, script, NULL, NULL, (char *const *)argv.at, environ);
	if (errno || waitpid(pid, &status, 0) < 0)
		return error_errno(err, "cannot run %s", script);
	return status == 0 || error_set(err, "some packages could not be installed");
}

static bool provide_packages(struct arena *arena, const struct strv *targets, struct error *err)
{
	struct strv arguments = { 0 };

	vec_each(target, targets)
		strv_add(arena, &arguments, "--target", *target);
	return install_packages(arena, &arguments, err);
}

static bool provide_clang(struct cache *cache, const char *kernel, const struct strv *targets,
			  struct error *err)
{
	SCRATCH(scratch);
	const struct source *source =
		source_open(scratch, cache, source_choose(scratch, kernel), NULL, err);
	const char *cc = getenv("CC");
	struct strv arguments = { 0 };
	unsigned int major = 0;

	if (!source)
		return false;
	if (cc && *cc && !toolchain_wants_clang(scratch))
		return true;
	toolchain_set_kernel(source->root);
	for (size_t i = 0; i < (targets->n ? targets->n : 1); i++) {
		const struct target *target =
			target_parse(scratch, targets->n ? targets->at[i] : "x86_64", err);
		unsigned int needed;

		if (!target)
			return false;
		needed = toolchain_missing_clang(target->arch);
		major = needed > major ? needed : major;
	}
	strv_add(scratch, &arguments, "--clang", arena_printf(scratch, "%u", major));
	if (!major || install_packages(scratch, &arguments, err))
		return true;
	if (toolchain_wants_clang(scratch))
		return false;
	progress("going on without clang; a check will say that it compiled with gcc alone");
	return true;
}

static bool fetch_sparse(struct apt *apt, struct error *err)
{
	struct arena *arena = apt->arena;
	struct strv suites = str_split(arena, "unstable testing", " "), files;
	struct proc get = { 0 }, tar = { .cwd = apt->dir };

	strv_add(arena, &get.argv, "apt-get", "source", "--download-only", "--only-source",
		 "sparse");
	if (!apt_update(apt, "deb-src", &suites, err) || !apt_run(apt, &get, err) ||
	    !fs_list(arena, apt->dir, &files, err))
		return false;
	strv_add(arena, &tar.argv, "tar", "--extract", "--no-same-owner", "--strip-components=1",
		 "--one-top-level=source");
	strv_push(arena, &tar.env, "TAR_OPTIONS");
	vec_each(file, &files) {
		if (!strstr(*file, ".orig.tar.") || str_ends(*file, ".asc"))
			continue;
		progress("building %s", *file);
		strv_add(arena, &tar.argv, "--file", *file);
		return proc_check(arena, &tar, err);
	}
	return error_set(err, "Debian's source package has no upstream tarball");
}

static bool build_sparse(struct cache *cache, struct error *err)
{
	SCRATCH(scratch);
	struct apt apt = { scratch, cache_temp_dir(scratch, cache, err), { 0 } };
	const char *path = toolchain_own_sparse(scratch), *program;
	struct proc make = { .merge = true };
	size_t size;

	if (!path)
		return error_set(err, "HOME is not set");
	if (!apt.dir || !fetch_sparse(&apt, err))
		return false;
	make.cwd = path_join(scratch, apt.dir, "source");
	strv_add(scratch, &make.argv, "make", "CC=gcc", "sparse");
	/* The user's flags are for the kernel. sparse's version must not come from their checkout. */
	strv_add(scratch, &make.env, arena_printf(scratch, "MAKEFLAGS=%s", jobs_makeflags(scratch)),
		 "CFLAGS=-O2", "CPPFLAGS", "LDFLAGS", "GIT_DIR",
		 arena_printf(scratch, "GIT_CEILING_DIRECTORIES=%s", apt.dir));
	if (!proc_check(scratch, &make, err))
		return false;
	program = fs_read(scratch, path_join(scratch, make.cwd, "sparse"), &size, err);
	if (!program || !fs_write_mode(path, program, size, 0755, err))
		return false;
	progress("installed %s", path);
	return true;
}

/* @kernel and @targets are as --kernel and --target give them; either may be absent. */
static bool setup_provide(struct arena *arena, struct cache *cache, const char *kernel,
			  const struct strv *targets, struct error *err)
{
	const struct result *result;
	const char *named = getenv("CHECK");

	if (!provide_packages(arena, targets, err) || !provide_clang(cache, kernel, targets, err))
		return false;
	for (bool built = false;; built = true) {
		const struct coverage *failure;

		result = doctor_try_kernel(arena, cache, kernel, targets, err);
		if (!result || !result->coverage[UNCHECKED].n)
			return result != NULL;
		failure = &result->coverage[UNCHECKED].at[0];
		/* A branch may break "make prepare". It is for the check to say which patch does. */
		if (!str_eq(failure->stage, "sparse")) {
			progress("sparse was not tried, as this tree cannot be prepared for %s; "
				 "'perfvet doctor' shows why",
				 failure->what);
			return true;
		}
		if (named && *named)
			return error_set(err, "%s", failure->why);
		if (built)
			return error_set(err, "Debian's newest sparse does not serve: %s",
					 failure->why);
		if (!build_sparse(cache, err))
			return error_set(
				err,
				"this kernel needs a newer sparse, and Debian's cannot be "
				"built: %s; build one from git.kernel.org and name it with "
				"CHECK=",
				err->text);
	}
}

static const struct flag flags[] = {
	{ "kernel", "SRC", "as for check; by default this checkout, else 6.12", 0, false },
	{ "target", "T", "install this target's compiler too", 0, true },
	{ 0 },
};

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct strv targets = args_all(arena, args, "target");
	struct cache *cache = cache_open(arena, true, err);

	if (!cache || !fs_set_temp_parent(arena, cache_temp_dir(arena, cache, err)) ||
	    !setup_provide(arena, cache, args_get(args, "kernel"), &targets, err))
		return COMMAND_FAILED;
	return 0;
}

const struct command cmd_setup = {
	.name = "setup",
	.summary = "install what a kernel needs: packages, a newer sparse and a newer clang",
	.flags = flags,
	.run = run,
};
