// SPDX-License-Identifier: GPL-2.0-only
#include "smpl/disguise.h"

#include <string.h>

#include "base/str.h"
#include "smpl/token.h"

#define LOOP "for_"

static bool starts_statement(const struct token *token)
{
	return token_is(token - 1, "else") ||
	       (token[-1].kind == TOKEN_PUNCT && strchr(";{}):", token[-1].text[0]));
}

static uint32_t column(const struct tokens *tokens, const struct token *token)
{
	return token->offset - tokens->lines.at[token->line - 1];
}

/* The macro whose arguments end at @close, if a body follows them. */
static const struct token *iterator_at(const struct tokens *tokens, const struct token *close)
{
	const struct token *next = close + 1, *name;

	if (!close->brace || !token_is(close, ")") ||
	    (next->kind != TOKEN_WORD && !token_is(next, "{")))
		return NULL;
	name = token_opener(close);
	name -= name->kind != TOKEN_END;
	if (name->kind != TOKEN_WORD || name->length < strlen(LOOP) || !starts_statement(name) ||
	    token_is(name, "while") || token_is(name, "switch") || token_is(name, "return") ||
	    token_is(name, "else") || strstr(name->text, "for_each") ||
	    strstr(name->text, "typeof"))
		return NULL;
	if (next->kind == TOKEN_WORD &&
	    (next->line == close->line || column(tokens, next) <= column(tokens, name)))
		return NULL;
	return name;
}

char *disguise_iterators(struct arena *arena, const char *text)
{
	SCRATCH(scratch);
	char *copy = arena_strdup(arena, text);
	struct tokens tokens;

	tokens_read(scratch, text, &tokens);
	vec_each(token, &tokens.code) {
		const struct token *name = iterator_at(&tokens, token);

		for (size_t i = 0; name && i < strlen(LOOP); i++)
			copy[name->offset + i] = LOOP[i];
	}
	return copy;
}
