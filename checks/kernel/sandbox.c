// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/sandbox.h"

#include <stdlib.h>
#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "base/tool.h"
#include "base/tree.h"

/* Read-only is not enough for these: a socket there, as an agent's, could still be used. */
static const char *const hidden[] = { "/tmp", "/run" };

static bool starts_path(const char *text, const char *at)
{
	while (at > text && !strchr("/=: ", at[-1]))
		at--;
	return at == text || at[-1] != '/';
}

/* Finds what @text names in a hidden folder: the cache, a tool or perfvet may be there. */
static void find_needed(struct arena *arena, const char *text, struct strv *needed)
{
	for (size_t i = 0; text && i < ARRAY_SIZE(hidden); i++) {
		const char *prefix = arena_printf(arena, "%s/", hidden[i]);

		for (const char *at = text; (at = strstr(at, prefix)); at++) {
			size_t length = strlen(prefix) + strcspn(at + strlen(prefix), "/: ");
			const char *top = arena_strndup(arena, at, length);

			/* "/var/tmp/x" is not in /tmp; "O=/tmp/x" and "-I/tmp/x" are. */
			if (length > strlen(prefix) && starts_path(text, at) &&
			    !str_eq(top, "/run/user") && fs_exists(top))
				strv_push_unique(arena, needed, top);
		}
	}
}

static struct strv needed_paths(struct arena *arena, const struct proc *proc,
				const struct strv *writable)
{
	struct strv needed = { 0 };
	struct error ignored;

	vec_each(word, &proc->argv)
		find_needed(arena, *word, &needed);
	vec_each(setting, &proc->env)
		find_needed(arena, *setting, &needed);
	vec_each(dir, writable)
		find_needed(arena, *dir, &needed);
	find_needed(arena, proc->cwd, &needed);
	find_needed(arena, getenv("PATH"), &needed);
	find_needed(arena, getenv("PERFVET_DATA"), &needed);
	find_needed(arena, data_program(arena, &ignored), &needed);
	return needed;
}

void sandbox_wrap(struct arena *arena, struct proc *proc, const struct strv *writable)
{
	struct strv argv = { 0 }, needed = needed_paths(arena, proc, writable);
	struct error ignored;

	strv_add(arena, &argv, "bwrap", "--unshare-all", "--die-with-parent", "--new-session",
		 "--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
		 "--setenv", "TMPDIR", "/tmp", "--unsetenv", "XDG_RUNTIME_DIR");
	for (size_t i = 0; i < ARRAY_SIZE(hidden); i++)
		if (fs_is_dir(hidden[i]))
			strv_add(arena, &argv, "--tmpfs", hidden[i]);
	vec_each(path, &needed)
		strv_add(arena, &argv, "--ro-bind", *path, *path);
	vec_each(dir, writable) {
		const char *src = path_join(arena, *dir, "src");

		fs_mkdirs(*dir, &ignored);
		strv_add(arena, &argv, "--bind", *dir, *dir);
		/* A work tree's sources are hard links to the base, which other runs read. */
		if (fs_is_dir(src) && !tree_mode(*dir, "src"))
			strv_add(arena, &argv, "--ro-bind", src, src);
	}
	strv_push(arena, &argv, "--");
	strv_push_all(arena, &argv, proc->argv.at);
	proc->argv = argv;
}

bool sandbox_check(struct error *err)
{
	SCRATCH(scratch);
	struct proc proc = { .cwd = "/", .timeout = 20 };
	const struct strv none = { 0 };

	if (!tool_find(scratch, "bwrap", err))
		return false;
	strv_push(scratch, &proc.argv, "true");
	sandbox_wrap(scratch, &proc, &none);
	return proc_check(scratch, &proc, err) ||
	       error_set(err,
			 "the sandbox does not work here: %s; it needs user namespaces (in a "
			 "container: seccomp, AppArmor and system paths unconfined)",
			 err->text);
}
