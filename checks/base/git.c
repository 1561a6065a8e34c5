// SPDX-License-Identifier: GPL-2.0-only
#include "base/git.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/str.h"

bool git_is_foreign(const char *repo)
{
	SCRATCH(scratch);
	struct stat info;

	return stat(path_join(scratch, repo, ".git"), &info) == 0 && info.st_uid != geteuid();
}

/* Hooks export GIT_DIR, GIT_INDEX_FILE and more. Only what reaches a remote or a config stays. */
static void drop_inherited(struct arena *arena, struct strv *env)
{
	static const char *const kept[] = { "GIT_EXEC_PATH",	 "GIT_SSH",
					    "GIT_SSL",		 "GIT_CONFIG_GLOBAL",
					    "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM" };

	for (char **setting = environ; *setting; setting++) {
		bool drop = str_starts(*setting, "GIT_");

		for (size_t i = 0; drop && i < ARRAY_SIZE(kept); i++)
			drop = !str_starts(*setting, kept[i]);
		if (drop)
			strv_push(arena, env,
				  arena_strndup(arena, *setting, strcspn(*setting, "=")));
	}
}

struct proc git_command(struct arena *arena, const char *repo, const char *const *args)
{
	struct proc proc = { .cwd = repo };

	drop_inherited(arena, &proc.env);
	strv_push(arena, &proc.argv, "git");
	if (repo) {
		strv_add(arena, &proc.env, "GIT_DIR=.git", "GIT_WORK_TREE=.",
			 "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0");
		strv_add(arena, &proc.argv, "-c", "core.fsmonitor=", "-c",
			 "core.hooksPath=/dev/null", "-c", "gc.auto=0");
		/* Or git maps a kernel's whole pack, and a container counts that as memory. */
		strv_add(arena, &proc.argv, "-c", "core.packedGitWindowSize=32m", "-c",
			 "core.packedGitLimit=256m");
		/* A partial clone fetches on demand, with the programs that its config names. */
		if (git_is_foreign(repo))
			strv_push(arena, &proc.env, "GIT_ALLOW_PROTOCOL=");
	} else {
		strv_add(arena, &proc.env, "GIT_DIR=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
			 "GIT_ATTR_NOSYSTEM=1", "GIT_CONFIG_GLOBAL", "HOME", "XDG_CONFIG_HOME");
	}
	strv_push_all(arena, &proc.argv, args);
	return proc;
}

char *git_answer(struct arena *arena, const char *repo, const char *const *args)
{
	struct proc proc = git_command(arena, repo, args);
	struct error ignored;

	return proc_check(arena, &proc, &ignored) ? str_trim(arena, proc.out) : NULL;
}

char *git_commit(struct arena *arena, const char *repo, const char *name)
{
	if (*name == '-' || *name == '^')
		return NULL;
	return git_ask(arena, repo, "rev-parse", "--quiet", "--verify",
		       arena_printf(arena, "%s^{commit}", name));
}
