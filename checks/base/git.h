/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Running git so that it only reads, and answers the same under a hook as at a
 * prompt, whatever the user's config.
 */
#ifndef PERFVET_BASE_GIT_H
#define PERFVET_BASE_GIT_H

#include "base/map.h"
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

/*
 * For commands that read trees and blobs, which a partial clone may lack. What they fetch goes to
 * a temporary folder, which lives as long as @arena, and never into the user's repository.
 */
struct git_reader {
	const char *repo;
	const char *remote; /* NULL unless it is a partial clone */
	struct strv env;
};

bool git_reader_open(struct arena *arena, const char *repo, struct git_reader *reader,
		     struct error *err);
struct proc git_reader_command(struct arena *arena, const struct git_reader *reader,
			       const char *const *args);
#define git_reader_proc(arena, reader, ...) \
	git_reader_command(arena, reader, (const char *const[]){ __VA_ARGS__, NULL })
/* Fetches the @wanted blobs of @tree that are missing, at once: git would connect anew for each. */
bool git_reader_fetch_tree(const struct git_reader *reader, const char *tree,
			   const struct map *wanted, struct error *err);
/* Adds to @err, for a partial clone, the command that completes it. Returns false. */
bool git_reader_failed(const struct git_reader *reader, struct error *err);

#endif
