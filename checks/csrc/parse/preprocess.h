/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A preprocessor that has no config. An #if that the file itself does not decide stays in the
 * code, as TOKEN_IF, TOKEN_ELSE and TOKEN_ENDIF; so does the choice between two definitions of
 * one macro. directive.c reads the directives, and then macro.c expands the code.
 */
#ifndef PERFVET_CSRC_PARSE_PREPROCESS_H
#define PERFVET_CSRC_PARSE_PREPROCESS_H

#include "base/map.h"
#include "csrc/syntax.h"

#define vec_end(vec) ((vec)->at + (vec)->n)

/* One #define or #undef. */
struct macro {
	const struct token *parameters; /* the "(", or NULL */
	const struct token *body; /* up to a TOKEN_END; NULL for #undef */
	const struct ifdef *ifdef;
	size_t position; /* it holds from this token of the unexpanded code on */
	struct macro *earlier; /* of the same name */
	bool expanding;
};

struct preprocessor {
	struct arena *arena, *scratch;
	struct syntax *file;
	const struct includer *includer;
	struct map macros; /* name to the latest struct macro */
	struct token_list unexpanded;
	size_t position; /* in that */
	long budget; /* of tokens: macros can multiply them without end */
	unsigned int depth;
};

/* Fills in .code and .headers, or .failure. */
void preprocess(struct arena *arena, struct syntax *file, const struct includer *includer);

/* Fills in .macros and .unexpanded. */
void directives_read(struct preprocessor *cpp);
/* The latest definition that can hold under @ifdef, or NULL. */
struct macro *macro_find(const struct preprocessor *cpp, const char *name,
			 const struct ifdef *ifdef);

#endif
