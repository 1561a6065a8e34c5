/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A source file as words, numbers and punctuation, without its comments.
 * Coccinelle reports positions; this is what stands at them.
 */
#ifndef PERFVET_CSRC_TOKEN_H
#define PERFVET_CSRC_TOKEN_H

#include <stdint.h>

#include "base/vec.h"

enum token_kind { TOKEN_END, TOKEN_WORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_PUNCT };

struct token {
	const char *text;
	uint32_t offset, length, line;
	uint32_t brace; /* index of the "{" around it; 0 at file scope */
	enum token_kind kind;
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

bool token_is(const struct token *token, const char *text);
/* The "(" that @close ends, or the TOKEN_END before it. */
const struct token *token_opener(const struct token *close);
/* If @token is the "{" of a function's body, the function's name. */
const struct token *token_function(const struct token *token);

#endif
