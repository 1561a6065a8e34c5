/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * When two findings are the same bug. Blame, "compare" and the merging of shards all ask here.
 *
 * A finding is known by its rule, target, file, symbol and key, as a multiset, and never by its
 * line. It keeps that identity when its file or function is renamed, and when its code moves to
 * a new function or file. One that is reached from a callback is also known by its .cases,
 * whichever helpers hold the code. They too are a multiset: a second test of the config that
 * leads to one return is a second case. A case may end with CASE_ROUTE and a digest of all the
 * tests on the way, by which it is known when another of those comes last.
 */
#ifndef PERFVET_FINDING_IDENTITY_H
#define PERFVET_FINDING_IDENTITY_H

#include "finding/change.h"
#include "finding/finding.h"

#define CASE_ROUTE " @"

struct finding_pair {
	const struct finding *old; /* NULL if it is a new bug */
	bool wider; /* it has cases that .old lacks */
};

struct pairing {
	struct finding_pair *pairs; /* one for each of the newer findings */
	bool *continued; /* for each of the older ones */
};

/* @changes lead from @old to @now; NULL if they are not known. */
struct pairing findings_pair(struct arena *arena, const struct changes *changes,
			     const struct findings *old, const struct findings *now);

/* Rule, target, file, symbol and key are equal. */
bool finding_same(const struct finding *left, const struct finding *right);
/* Those five as one string. */
const char *finding_identity_text(struct arena *arena, const struct finding *finding);
/* The same function has it, on the same line of code, whatever the file and the target. */
bool finding_same_code(const struct finding *left, const struct finding *right);
/* Whether @now is more severe than @old, or a greater violation. */
bool finding_worse(const struct finding *now, const struct finding *old);
bool finding_wider(const struct finding *now, const struct finding *old);
/* Whether two lines of .cases are equal but for their routes. */
bool case_same_request(const char *left, const char *right);

/* What @changes call the file that was @path before them. */
const char *changes_rename(const struct changes *changes, const char *path);
bool changes_touch(const struct changes *changes, const char *path);
/* The changed lines that hold @finding, or NULL. */
const struct line_range *changes_around(const struct changes *changes,
					const struct finding *finding);

#endif
