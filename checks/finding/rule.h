/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every rule's id, severity and explanation. They feed the findings, "perfvet explain", SARIF
 * and docs/rules.md. A rule is defined beside the code that reports it, and registers itself.
 */
#ifndef PERFVET_FINDING_RULE_H
#define PERFVET_FINDING_RULE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/json.h"

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

/* What blame, waivers and "compare" must know of a rule. */
enum rule_flag {
	/* No later patch is checked, so it cannot be waived: apply-failed. */
	RULE_ENDS_REVIEW = 1,
	/* It is why a file was not analysed, and it breaks bisection even if fixed: build-error. */
	RULE_STOPS_BUILD = 2,
	/* Its key may name nothing, as in sparse's "Using plain integer as NULL pointer". */
	RULE_VAGUE_KEY = 4,
	/* It says that what a contract names is absent: layout-missing. */
	RULE_ABSENT_SUBJECT = 8,
	/* It came with --cocci, so a result carries its explanation along. */
	RULE_FROM_USER = 16,
	/* It misses some code. In a file with a function that was not read, it is only a note. */
	RULE_MISSING_CODE = 32,
	/* Each compiler has its own words for it, so on added targets one line has one finding. */
	RULE_OWN_WORDS = 64,
	/* It is about a patch, and not the tree: no later patch can fix it. */
	RULE_OF_PATCH = 128,
};

struct rule {
	const char *id;
	const char *stage;
	enum severity severity; /* a finding's default */
	unsigned int flags;
	const char *summary; /* one line, no full stop */
	const char *harm; /* sentences: why it matters */
	const char *bad, *good; /* short examples; may be NULL */
	const char *cure; /* sentences: what to write instead */
};

/* @rule must last as long as the program. False if its id is taken. */
bool rule_register(const struct rule *rule);

/* Registers an array of rules before main() starts. */
#define REGISTER_RULES(array)                                           \
	__attribute__((constructor)) static void register_##array(void) \
	{                                                               \
		for (size_t i = 0; i < ARRAY_SIZE(array); i++)          \
			rule_register(&(array)[i]);                     \
	}

/* In the order of stage and id. NULL past the end, or for an unknown id. */
const struct rule *rule_at(size_t index);
const struct rule *rule_find(const char *id);
bool rule_is(const char *id, enum rule_flag flag);

/* Sets "rules" in a result's @sections to the user's rules, if there are any. */
void rules_save(json_t *sections);
/* Registers those that a stored result has. */
void rules_restore(const json_t *sections);

const char *severity_name(enum severity severity);
bool severity_parse(const char *name, enum severity *severity);

#endif
