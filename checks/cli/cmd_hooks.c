// SPDX-License-Identifier: GPL-2.0-only
/* perfvet hooks: puts the scripts of ci/hooks into a checkout, and runs them for git, b4 and nipa. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/proc.h"
#include "base/str.h"
#include "cli/commands.h"

/* A hook is ours to replace or remove only if it is this and one line that runs perfvet. */
#define PREAMBLE "#!/bin/sh\n# Written by 'perfvet hooks install'.\nexec "

static const char *const git_hooks[] = { "pre-push", "sendemail-validate" };

static const char *hooks_dir(struct arena *arena, const char *checkout, struct error *err)
{
	struct proc git = { 0 };

	strv_add(arena, &git.argv, "git", "-C", checkout, "rev-parse", "--path-format=absolute",
		 "--git-path", "hooks");
	if (!proc_check(arena, &git, err))
		return error_null(err, "%s; run this in a kernel checkout, or name one", err->text);
	return arena_strndup(arena, git.out, git.out_size ? git.out_size - 1 : 0);
}

static bool is_ours(struct arena *arena, const char *path, const char *name)
{
	const char *text = fs_is_file(path) ? fs_read(arena, path, NULL, NULL) : NULL;
	const char *command = text ? str_after(text, PREAMBLE) : NULL;

	return command && str_lines(arena, command).n == 1 &&
	       str_ends(command, arena_printf(arena, " hooks run -- %s \"$@\"\n", name));
}

static bool install_hook(struct arena *arena, const char *dir, const char *name, struct error *err)
{
	const char *program = data_program(arena, err), *path = path_join(arena, dir, name);
	const char *command;
	int reserved;

	if (!program || !fs_mkdirs(dir, err))
		return false;
	command = arena_printf(arena, "%s hooks run -- %s \"$@\"", str_shell_quote(arena, program),
			       name);
	/* O_EXCL also refuses a symlink that leads nowhere. */
	reserved = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (reserved >= 0)
		close(reserved);
	else if (errno != EEXIST)
		return error_errno(err, "cannot create %s", path);
	else if (!is_ours(arena, path, name))
		return error_set(err,
				 "%s exists and was left alone; call this from it:\n%s || exit",
				 path, command);
	command = arena_printf(arena, PREAMBLE "%s\n", command);
	if (!fs_write_mode(path, command, strlen(command), 0755, err))
		return false;
	printf("installed %s\n", str_printable(arena, path));
	return true;
}

static bool uninstall_hook(struct arena *arena, const char *dir, const char *name,
			   struct error *err)
{
	const char *path = path_join(arena, dir, name);
	bool ours = is_ours(arena, path, name);

	if (ours && !fs_remove(path, err))
		return false;
	if (ours || fs_exists(path))
		printf("%s %s\n",
		       ours ? "removed" : "not perfvet's, so kept:", str_printable(arena, path));
	return true;
}

static int change_hooks(struct arena *arena, const struct strv *words, bool install,
			struct error *err)
{
	const char *dir = hooks_dir(arena, words->n > 1 ? words->at[1] : ".", err);
	struct strv failures = { 0 };

	if (!dir)
		return COMMAND_FAILED;
	for (size_t i = 0; i < ARRAY_SIZE(git_hooks); i++)
		if (!(install ? install_hook : uninstall_hook)(arena, dir, git_hooks[i], err))
			strv_push(arena, &failures, arena_strdup(arena, err->text));
	if (!failures.n)
		return 0;
	return command_error(err, "%s", strv_join(arena, &failures, "\n"));
}

/* Returns only on failure. */
static bool run_hook(struct arena *arena, const struct strv *words, struct error *err)
{
	const char *program = data_program(arena, err), *script;
	struct strv names = { 0 }, argv = { 0 };

	strv_add(arena, &names, git_hooks[0], git_hooks[1], "b4", "nipa");
	if (words->n < 2 || !strv_has(&names, words->at[1]))
		return error_set(err, "'hooks run' takes one of %s",
				 strv_join(arena, &names, ", "));
	script = data_path(arena, path_join(arena, "ci/hooks", words->at[1]), err);
	if (!program || !script)
		return false;
	strv_push(arena, &argv, script);
	strv_push_all(arena, &argv, words->at + 2);
	setenv("PERFVET", program, 1);
	execv(script, (char *const *)argv.at);
	return error_errno(err, "cannot run %s", script);
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	const struct strv *words = &args->operands;
	bool install = str_eq(words->at[0], "install");

	if ((install || str_eq(words->at[0], "uninstall")) && words->n <= 2)
		return change_hooks(arena, words, install, err);
	if (str_eq(words->at[0], "run"))
		run_hook(arena, words, err);
	else
		error_set(err, "hooks takes %s", args->command->operands);
	return COMMAND_FAILED;
}

const struct command cmd_hooks = {
	.name = "hooks",
	.operands = "install|uninstall [CHECKOUT] | run HOOK [ARG...]",
	.min_operands = 1,
	.max_operands = SIZE_MAX,
	.summary = "install the pre-push and sendemail-validate hooks, or run a hook",
	.run = run,
};
