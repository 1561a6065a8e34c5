/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A finding: one fault, where it is, and which patch brought it. All strings but
 * .rule and .message may be NULL.
 */
#ifndef PERFVET_FINDING_FINDING_H
#define PERFVET_FINDING_FINDING_H

#include <stdint.h>

#include "base/json.h"
#include "finding/rule.h"

/* Only "perfvet check" sets a status. */
enum status { STATUS_NONE, STATUS_NEW, STATUS_EXISTING, STATUS_FIXED };

struct finding {
	const char *rule;
	enum severity severity;
	const char *file; /* relative to the kernel root */
	unsigned int line, column; /* from 1; 0 if unknown */
	const char *symbol; /* the function, variable or struct that holds the line */
	const char *via; /* the callback that reaches it */
	const char *message; /* what is wrong, on one line */
	const char *cure; /* if more exact than the rule's */
	const char *detail; /* evidence, as preformatted lines */
	const char *source; /* the text of the line */
	const char *target;

	/* With rule, target, file and symbol, the identity: no line number, no wording of ours. */
	const char *key;
	/*
	 * A line for each way to reach the bug: the name of a callback, a blank, and what it must
	 * be asked. They hold however the code is split into helpers. One more case is a new bug.
	 */
	const char *cases;
	/* The size of a violation: the same finding with a greater weight is a new one. */
	uint64_t weight;
	/* A series' manifest promises its absence, whatever the base did. */
	bool promised;

	enum status status;
	unsigned int introduced_by, fixed_by; /* patch numbers; 0 for none */
	/* The hunk that brought it, from "diff --git" down; the offending line's index, from 1. */
	const char *hunk;
	unsigned int hunk_line;
	const char *waived; /* the waiver's reason */
};

/* How the message of "apply-failed" ends where that is no fault of the patch. */
#define APPLIED_ALREADY "it seems to be applied already"

struct findings {
	struct finding *at;
	size_t n, cap;
};

/* A copy that owns its strings in @arena. */
struct finding finding_copy(struct arena *arena, const struct finding *finding);
/* Whether one of @findings has the rule and the place of @finding. */
bool findings_have(const struct findings *findings, const struct finding *finding);
/* Whether it makes the run fail. */
bool finding_fails(const struct finding *finding);
/* Its own cure, else its rule's, else NULL. */
const char *finding_cure(const struct finding *finding);

const char *status_name(enum status status);
json_t *finding_to_json(const struct finding *finding);
/* The strings point into @object. Returns the name of a bad key, or NULL. */
const char *finding_from_json(const json_t *object, struct finding *finding);

#endif
