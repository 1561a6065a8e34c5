/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Running git so that it only reads, and answers the same under a hook as at a
 * prompt, whatever the user's config.
 */
#ifndef PERFVET_BASE_GIT_H
#define PERFVET_BASE_GIT_H

#include "base/proc.h"

/* @repo is the top of a checkout; with NULL, git sees no repository and no config. */
struct proc git_command(struct arena *arena, const char *repo, const char *const *args);
#define git_proc(arena, repo, ...) \
	git_command(arena, repo, (const char *const[]){ __VA_ARGS__, NULL })

/* What git prints, trimmed. NULL if it fails. */
char *git_answer(struct arena *arena, const char *repo, const char *const *args);
#define git_ask(arena, repo, ...) \
	git_answer(arena, repo, (const char *const[]){ __VA_ARGS__, NULL })

/* The full hash of the commit that @name stands for, or NULL. */
char *git_commit(struct arena *arena, const char *repo, const char *name);
/* Whether the checkout is another user's, whose config must not get to run programs. */
bool git_is_foreign(const char *repo);

#endif
