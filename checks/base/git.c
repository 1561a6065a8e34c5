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
	for (char **setting = environ; *setting; setting++)
		if (str_starts(*setting, "GIT_") &&
		    !str_starts_any(*setting, "GIT_EXEC_PATH", "GIT_SSH", "GIT_SSL",
				    "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM",
				    "GIT_CONFIG_NOSYSTEM"))
			strv_push(arena, env,
				  arena_strndup(arena, *setting, strcspn(*setting, "=")));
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
		/* Or a partial clone fetches into itself. git before 2.45 knows only the second. */
		strv_add(arena, &proc.env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=");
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

	return proc_check(arena, &proc, NULL) ? str_trim(arena, proc.out) : NULL;
}

char *git_commit(struct arena *arena, const char *repo, const char *name)
{
	if (*name == '-' || *name == '^')
		return NULL;
	return git_ask(arena, repo, "rev-parse", "--quiet", "--verify",
		       arena_printf(arena, "%s^{commit}", name));
}

/* The remote that a partial clone has its missing objects from; NULL for a whole clone. */
static const char *find_promisor(struct arena *arena, const char *repo)
{
	const char *settings = git_ask(arena, repo, "config", "--type=bool", "--get-regexp",
				       "^remote\\..*\\.promisor$");
	struct strv lines = str_lines(arena, settings ? settings : "");

	vec_each(line, &lines) {
		const char *name = str_after(*line, "remote.");

		if (name && str_ends(name, ".promisor true"))
			return arena_strndup(arena, name, strlen(name) - strlen(".promisor true"));
	}
	return git_ask(arena, repo, "config", "extensions.partialClone");
}

bool git_reader_open(struct arena *arena, const char *repo, struct git_reader *reader,
		     struct error *err)
{
	const char *objects, *dir;

	*reader = (struct git_reader){ .repo = repo, .remote = find_promisor(arena, repo) };
	/* A fetch runs the programs that the config names. */
	if (!reader->remote || git_is_foreign(repo))
		return true;
	objects = git_ask(arena, repo, "rev-parse", "--git-path", "objects");
	objects = path_real(arena, path_join(arena, repo, objects ? objects : ".git/objects"), err);
	dir = objects ? fs_temp_dir(arena, NULL, err) : NULL;
	if (!dir || !fs_write_text(path_join(arena, dir, "info/alternates"), objects, err))
		return false;
	strv_add(arena, &reader->env, "GIT_NO_LAZY_FETCH", "GIT_ALLOW_PROTOCOL",
		 arena_printf(arena, "GIT_OBJECT_DIRECTORY=%s", dir));
	/* Without a filter in the config, a fetch would write one there. */
	strv_add(arena, &reader->env, "GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=maintenance.auto",
		 "GIT_CONFIG_VALUE_0=false",
		 arena_printf(arena, "GIT_CONFIG_KEY_1=remote.%s.partialCloneFilter",
			      reader->remote),
		 "GIT_CONFIG_VALUE_1=blob:none");
	return true;
}

struct proc git_reader_command(struct arena *arena, const struct git_reader *reader,
			       const char *const *args)
{
	struct proc proc = git_command(arena, reader->repo, args);

	strv_append(arena, &proc.env, &reader->env);
	return proc;
}

bool git_reader_fetch_tree(const struct git_reader *reader, const char *tree,
			   const struct map *wanted, struct error *err)
{
	SCRATCH(scratch);
	struct proc list = git_reader_proc(scratch, reader, "rev-list", "--objects",
					   "--missing=print", "--quiet", tree);
	struct proc fetch =
		git_reader_proc(scratch, reader, "-c", "fetch.negotiationAlgorithm=noop", "fetch",
				"--no-tags", "--no-write-fetch-head", "--recurse-submodules=no",
				"--filter=blob:none", "--stdin", "--", reader->remote);
	struct buf missing = { .arena = scratch };
	struct strv lines;

	if (!reader->env.n)
		return true;
	if (!proc_check(scratch, &list, err))
		return false;
	lines = str_lines(scratch, list.out);
	vec_each(line, &lines)
		if (**line == '?' && map_has(wanted, *line + 1))
			buf_printf(&missing, "%s\n", *line + 1);
	fetch.input = buf_str(&missing);
	return !missing.length || proc_check(scratch, &fetch, err);
}

bool git_reader_failed(const struct git_reader *reader, struct error *err)
{
	SCRATCH(scratch);

	if (!reader->remote || !err)
		return false;
	return error_set(
		err,
		"%s\nThis is a partial clone. To complete it: git -C %s fetch --refetch --no-filter %s",
		err->text, str_shell_quote(scratch, reader->repo),
		str_shell_quote(scratch, reader->remote));
}
