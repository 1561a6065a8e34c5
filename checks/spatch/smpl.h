/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs one SmPL script over many sources, in parallel, and accounts for what spatch looked
 * at. Each source is analysed alone and, as a rule, without its headers, so the output
 * depends on its content only, and is cached by that.
 *
 * The script prints its facts one a line. "@start", "@function", "@line" and "@end" are
 * reserved.
 */
#ifndef PERFVET_SPATCH_SMPL_H
#define PERFVET_SPATCH_SMPL_H

#include "cache/cache.h"
#include "kbuild/sandbox.h"

struct smpl_rule {
	const char *path; /* below perfvet's data, as in "cocci/facts/alloc.cocci" */
	const char *text; /* the script, if it is in no such file: .path is then for messages */
	/* A planted fault, run with every batch, and text that it must print. */
	const char *planted, *expected;

	struct strv options; /* for spatch; they override perfvet's */
	/* If there are any, a skipped function is .unparsed only if it holds one of them. */
	struct strv words;
	/* Account for more than functions, in .skipped. That takes spatch longer. */
	bool every_line;
	/* The script keeps state from one source to the next, so each needs its own process. */
	bool stateful;
	/* Where to look for headers, if .options ask for them. Nothing is cached then. */
	const char *tree;
	/* For a script that is neither ours nor the user's; else NULL. */
	const struct sandbox *sandbox;
};

struct smpl_piece {
	const char *text;
	unsigned int line;
};

struct smpl_source {
	const char *text;
	const char *path; /* what the script should see; NULL if it need not know */

	/* One of these two is set. */
	const char *facts; /* what the rule printed */
	const char *failure; /* why there is nothing, as in "spatch timed out" */
	/* Functions that spatch skipped in silence: the facts say nothing of them. */
	struct strv unparsed;
	/* The same for macro bodies, #else arms, initialisers and declarations. */
	VEC(struct smpl_piece) skipped;
};

/* Adds what the rule's output depends on: its text, the macros and spatch itself. */
bool smpl_hash(struct hasher *hasher, const struct smpl_rule *rule, struct error *err);

/* Whether @text holds one of @words, even within a longer word. True if there are none. */
bool smpl_may_match(const struct strv *words, const char *text);

/*
 * False if spatch is missing, or fails on the planted fault: the error names the
 * tool, and nothing was checked. @cache may be NULL. A source has 60 seconds, or
 * $PERFVET_SPATCH_TIMEOUT.
 */
bool smpl_run(struct arena *arena, struct cache *cache, const struct smpl_rule *rule,
	      struct smpl_source *sources, size_t count, struct error *err);

/* What the transformations of @rule->text make of @text. */
char *smpl_transform(struct arena *arena, const struct smpl_rule *rule, const char *text,
		     struct error *err);

#endif
