/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A source file as words, numbers and punctuation, without its comments.
 */
#ifndef PERFVET_CSRC_TOKEN_H
#define PERFVET_CSRC_TOKEN_H

#include <stdint.h>
#include <string.h>

#include "base/vec.h"

enum token_kind {
	TOKEN_END,
	TOKEN_WORD,
	TOKEN_NUMBER,
	TOKEN_STRING,
	TOKEN_PUNCT,
	/* Only preprocess() makes these, and always all three. The text is what #if tests. */
	TOKEN_IF,
	TOKEN_ELSE,
	TOKEN_ENDIF,
};

struct token {
	const char *text;
	uint32_t offset, length, line;
	union {
		uint32_t brace; /* index of the "{" around it; 0 at file scope */
		uint32_t skip; /* from a TOKEN_IF to its TOKEN_ELSE, and from that to the end */
	};
	enum token_kind kind;
	bool negated; /* a TOKEN_IF whose first arm is for a false test, as with #ifndef */
	bool expanded; /* it comes from a macro, and has the place where that is used */
	bool final; /* a macro's name in its own expansion */
};

/* Starts and ends with a TOKEN_END, whose text is empty. */
struct token_list {
	struct token *at;
	size_t n, cap;
};

struct tokens {
	struct token_list code; /* without "#if 0" blocks */
	struct token_list directives; /* a TOKEN_END follows each */
	VEC(uint32_t) lines; /* the offset of each line */
};

/* @text ends at its first NUL. */
void tokens_read(struct arena *arena, const char *text, struct tokens *tokens);
/* Copies a list that has grown in a scratch arena, and keeps no spare room. */
void token_list_move(struct arena *arena, struct token_list *list);

static inline bool token_is(const struct token *token, const char *text)
{
	return token->text[0] == text[0] && !strcmp(token->text, text);
}

/* Whether the "(" at @open starts a list of parameters, and not the arguments of an annotation. */
bool token_opens_parameters(const struct token *open);
/* The "(" that @close ends, or the TOKEN_END before it. */
const struct token *token_opener(const struct token *close);
/* The ")" that ends the "(" at @open, or the TOKEN_END after it. */
const struct token *token_closer(const struct token *open);
/* If @token is the "{" of a function's body, the function's name. */
const struct token *token_function(const struct token *token);

#endif
