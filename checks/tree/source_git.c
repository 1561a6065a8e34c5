// SPDX-License-Identifier: GPL-2.0-only
/*
 * A base from a git commit. Blobs are read straight from the object store: no index,
 * filter, hook or sparse checkout has a say, and a new base costs only what differs.
 */
#include <stdlib.h>
#include <string.h>

#include "base/git.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/tool.h"
#include "tree/source_origin.h"

#define BATCH_BYTES ((size_t)24 << 20)

struct blob {
	const char *path, *token; /* "MODE blob HASH" */
	size_t size;
};

struct blobs {
	VEC(struct blob) items;
};

static const char *hash_of(const struct blob *blob)
{
	return strrchr(blob->token, ' ') + 1;
}

static bool list_missing(const struct git_reader *reader, const char *tree, struct copy *copy,
			 struct blobs *missing, struct error *err)
{
	struct proc git =
		git_reader_proc(copy->arena, reader, "ls-tree", "-r", "-z", "--full-tree", tree);

	if (!proc_check(copy->arena, &git, err))
		return false;
	for (char *at = git.out, *next; at < git.out + git.out_size; at = next) {
		char *tab = strchr(at, '\t');

		next = at + strlen(at) + 1;
		if (!tab)
			return error_set(err, "git ls-tree printed '%s'", at);
		*tab = '\0';
		if (strstr(at, " blob ") && !copy_keep(copy, tab + 1, at))
			*vec_add(copy->arena, &missing->items) = (struct blob){ tab + 1, at, 0 };
	}
	return true;
}

static bool fetch_missing(const struct git_reader *reader, const char *tree,
			  const struct blobs *missing, struct error *err)
{
	SCRATCH(scratch);
	struct map hashes = { 0 };

	vec_each(blob, &missing->items)
		map_put(scratch, &hashes, hash_of(blob), NULL);
	return git_reader_fetch_tree(reader, tree, &hashes, err);
}

static bool cat_file(struct arena *arena, struct proc *git, const struct blob *blobs, size_t count,
		     struct error *err)
{
	struct buf input = { .arena = arena };

	for (size_t i = 0; i < count; i++)
		buf_printf(&input, "%s\n", hash_of(&blobs[i]));
	git->input = buf_str(&input);
	return proc_check(arena, git, err);
}

/* Reads "HASH blob SIZE\n", and returns what follows. */
static const char *read_header(const char *at, struct blob *blob, struct error *err)
{
	const char *rest = str_after(at, hash_of(blob));
	char *end = NULL;

	rest = rest ? str_after(rest, " blob ") : NULL;
	if (rest)
		blob->size = strtoull(rest, &end, 10);
	if (end && *end == '\n')
		return end + 1;
	return error_null(err, "the repository lacks the content of %s; run 'git fsck'",
			  blob->path);
}

static bool learn_sizes(const struct git_reader *reader, struct blobs *blobs, struct error *err)
{
	SCRATCH(scratch);
	struct proc git = git_reader_proc(scratch, reader, "cat-file", "--batch-check", "--buffer");
	const char *at;

	if (!cat_file(scratch, &git, blobs->items.at, blobs->items.n, err))
		return false;
	at = git.out;
	vec_each(blob, &blobs->items) {
		at = read_header(at, blob, err);
		if (!at)
			return false;
	}
	return true;
}

static bool write_batch(const struct git_reader *reader, struct copy *copy, struct blob *blobs,
			size_t count, struct error *err)
{
	SCRATCH(scratch);
	struct proc git = git_reader_proc(scratch, reader, "cat-file", "--batch", "--buffer");
	const char *at;

	if (!cat_file(scratch, &git, blobs, count, err))
		return false;
	at = git.out;
	for (struct blob *blob = blobs; blob < blobs + count; blob++) {
		mode_t mode = (mode_t)strtoul(blob->token, NULL, 8);

		at = read_header(at, blob, err);
		if (!at)
			return false;
		if (blob->size >= (size_t)(git.out + git.out_size - at))
			return error_set(err, "git cat-file cut %s short", blob->path);
		if (!tree_put(&copy->writer, blob->path, mode, at, blob->size, err))
			return false;
		copy_note(copy, blob->path, blob->token, "");
		at += blob->size + 1;
	}
	return true;
}

static bool write_all(const struct git_reader *reader, struct copy *copy, struct blobs *blobs,
		      struct error *err)
{
	size_t first = 0, bytes = 0, count = blobs->items.n;

	for (size_t i = 0; i < count; i++) {
		bytes += blobs->items.at[i].size;
		if (bytes < BATCH_BYTES && i + 1 < count)
			continue;
		if (!write_batch(reader, copy, blobs->items.at + first, i + 1 - first, err))
			return false;
		if (i + 1 < count)
			progress_tick("copied %zu of %zu files", i + 1, count);
		first = i + 1;
		bytes = 0;
	}
	return true;
}

static bool fill(const struct origin *origin, struct copy *copy, struct error *err)
{
	SCRATCH(scratch);
	struct blobs missing = { 0 };
	struct git_reader reader;

	if (!copy->files.entries.n)
		progress("copying %s", origin->path);
	copy->id = digest_of(origin->key, strlen(origin->key));
	if (git_reader_open(scratch, origin->path, &reader, err) &&
	    list_missing(&reader, origin->key, copy, &missing, err) &&
	    fetch_missing(&reader, origin->key, &missing, err) &&
	    learn_sizes(&reader, &missing, err) && write_all(&reader, copy, &missing, err))
		return true;
	error_prefix(err, "cannot copy %s", origin->path);
	return git_reader_failed(&reader, err);
}

/* From the commit's own text: a partial clone may lack the tree, which rev-parse would read. */
static const char *tree_of(struct arena *arena, const char *repo, const char *commit)
{
	const char *text = git_ask(arena, repo, "cat-file", "commit", commit);
	const char *hash = text ? str_after(text, "tree ") : NULL;

	return hash ? arena_strndup(arena, hash, strcspn(hash, "\n")) : NULL;
}

static const char *uncommitted_note(struct arena *arena, const char *repo)
{
	struct proc git = git_proc(arena, repo, "status", "--porcelain", "--untracked-files=no",
				   "--no-renames", "--ignore-submodules");
	struct strv lines;

	/* "git status" would run the filters that another user's config names. */
	if (git_is_foreign(repo) || !proc_check(arena, &git, NULL))
		return "any uncommitted changes in the checkout were not checked";
	lines = str_lines(arena, git.out);
	if (!lines.n || strlen(lines.at[0]) < strlen("XY "))
		return NULL;
	return arena_printf(arena,
			    "uncommitted changes to %s%s are not part of the base or of a range; "
			    "commit them, or pipe 'git diff HEAD' to --series -",
			    lines.at[0] + strlen("XY "),
			    lines.n > 1 ? arena_printf(arena, " and %zu more", lines.n - 1) : "");
}

bool origin_git(struct arena *arena, const char *repo, const char *commit, struct origin *origin,
		struct source *source, struct error *err)
{
	const char *name = commit ? commit : "HEAD", *note;

	if (!tool_find(arena, "git", err))
		return false;
	source->commit = git_commit(arena, repo, name);
	*origin = (struct origin){ .path = repo, .fill = fill };
	if (source->commit)
		origin->key = tree_of(arena, repo, source->commit);
	if (!origin->key)
		return error_set(err, "git finds no commit %s in %s; commit or fetch it first",
				 name, repo);
	source->description = arena_printf(arena, "%s at %.12s", repo, source->commit);
	note = uncommitted_note(arena, repo);
	if (note)
		strv_push(arena, &source->notes, note);
	return true;
}
