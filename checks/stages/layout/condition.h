/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The "if" of a contract or a statement. It has three values, since a bare object
 * may not tell its config or its kernel's version.
 */
#ifndef PERFVET_STAGES_LAYOUT_CONDITION_H
#define PERFVET_STAGES_LAYOUT_CONDITION_H

#include "types/abi.h"

struct condition;
struct lexer;

enum truth { NO, UNKNOWN, YES };

/* The kernel that is judged. Whatever is NULL is not known. */
struct setting {
	const struct abi *abi;
	const char *release;
	/* The value of a CONFIG_ symbol in .config_source; NULL if it is not set. */
	const char *(*config)(const void *source, const char *symbol);
	const void *config_source;
	unsigned int line_size;
};

struct question {
	const struct setting *setting;
	const struct type *type; /* NULL if the struct is absent */
	enum truth has; /* YES or UNKNOWN: the answer to every "has"; NO: look at .type */
	const char *lacking; /* set to what would have to be known */
};

const struct condition *condition_parse(struct lexer *lexer);
/* Either may be NULL. */
const struct condition *condition_both(struct arena *arena, const struct condition *left,
				       const struct condition *right);
const char *condition_text(const struct condition *condition);
/* No condition is YES. */
enum truth condition_test(const struct condition *condition, struct question *question);

/* Reads up to three numbers, as in "6.12.3-rc1", and returns how many there were. */
size_t version_parse(const char *text, unsigned long parts[3]);

#endif
