/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the functions of a C file are, by its braces alone. spatch says nothing of a
 * function that it skips, so this is what its account is held against.
 */
#ifndef PERFVET_SPATCH_OUTLINE_H
#define PERFVET_SPATCH_OUTLINE_H

#include "base/vec.h"

/* These point into the outline's code. */
struct function_span {
	const char *name;
	const char *annotations; /* after the ")" of the parameters */
	const char *open, *close; /* the braces of the body */
};

struct outline {
	/* The text, with blanks for comments, directives, "#if 0" blocks and what is in quotes. */
	const char *code;
	VEC(struct function_span) functions;
};

struct outline outline_read(struct arena *arena, const char *text);

/* Overwrites @length bytes with spaces, but keeps each line break and what splices it. */
void blank_out(char *text, size_t length);
/* The last character before @at that is not white space; @start if there is none. */
const char *code_before(const char *start, const char *at);
/* The name before the "(" that @close ends; NULL if there is none. */
const char *code_callee(const char *start, const char *close);

#endif
