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

/* In this order, "and" is MIN() and "or" is MAX(). */
enum condition_value { COND_FALSE, COND_UNKNOWN, COND_TRUE };

/* The kernel under test. Whatever is NULL is not known. */
struct kernel_facts {
	const struct abi *abi;
	const char *release;
	/* The value of a CONFIG_ symbol in .config_source; NULL if it is not set. */
	const char *(*config)(const void *source, const char *symbol);
	const void *config_source;
	unsigned int line_size;
};

struct condition_ctx {
	const struct kernel_facts *kernel;
	const struct type *type; /* NULL if the struct is absent */
	enum condition_value has; /* the value of every "has"; COND_FALSE to look it up in .type */
	const char *lacking; /* set to what would have to be known */
};

const struct condition *condition_parse(struct lexer *lexer);
/* Either may be NULL. */
const struct condition *condition_both(struct arena *arena, const struct condition *left,
				       const struct condition *right);
const char *condition_text(const struct condition *condition);
/* No condition is COND_TRUE. */
enum condition_value condition_test(const struct condition *condition, struct condition_ctx *ctx);

/* Reads up to three numbers, as in "6.12.3-rc1", and returns how many there were. */
size_t version_parse(const char *text, unsigned long parts[3]);

#endif
