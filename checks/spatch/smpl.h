/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs one SmPL rule file over many sources, in parallel, and accounts for what
 * spatch looked at. Each source is analysed alone and without its headers, so
 * the output depends on its content only, and is cached by that.
 *
 * The rule file prints its facts from Python, one a line; lines that start with
 * "@" are reserved. It must not print file names: spatch sees scratch copies.
 * It matches in context ("*") or script mode, and may declare virtual rules.
 */
#ifndef PERFVET_SPATCH_SMPL_H
#define PERFVET_SPATCH_SMPL_H

#include "cache/cache.h"

struct smpl_rule {
	const char *path; /* below perfvet's data, as in "cocci/facts/syntax.cocci" */
	const char *define; /* a virtual rule to turn on; may be NULL */
	/* A planted fault, run with every batch, and a line that it must print. */
	const char *planted, *expected;
};

struct smpl_source {
	const char *text;

	/* One of these two is set. */
	const char *facts; /* what the rule printed */
	const char *failure; /* why there is nothing, as in "spatch timed out" */
	/* Functions that spatch skipped in silence: the facts say nothing of them. */
	struct strv unparsed;
};

/* Adds what the rule's output depends on: its text, the macros and spatch itself. */
bool smpl_hash(struct hasher *hasher, const struct smpl_rule *rule, struct error *err);

/*
 * False if spatch is missing, or fails on the planted fault: the error names the
 * tool, and nothing was checked. @cache may be NULL. A source has 60 seconds, or
 * $PERFVET_SPATCH_TIMEOUT.
 */
bool smpl_run(struct arena *arena, struct cache *cache, const struct smpl_rule *rule,
	      struct smpl_source *sources, size_t count, struct error *err);

#endif
