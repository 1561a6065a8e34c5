// SPDX-License-Identifier: GPL-2.0-only
#include "spatch/rename_iterators.h"

#include <string.h>

#include "base/str.h"
#include "csrc/token.h"

#define LOOP "for_"
#define PLAIN_LOOP "while"
#define WRAPPER "context_unsafe"

/* Whatever a macro is named, spatch does not take it for a loop if its body starts so. */
static const char *const odd_bodies[] = {
	"break", "continue", "goto", "do", "*", "++", "--", NULL
};

static bool starts_statement(const struct token *token)
{
	return token_is(token - 1, "else") ||
	       (token[-1].kind == TOKEN_PUNCT && strchr(";{}):", token[-1].text[0]));
}

static uint32_t column(const struct tokens *tokens, const struct token *token)
{
	return token->offset - tokens->lines.at[token->line - 1];
}

static bool is_one_of(const struct token *token, const char *const *words)
{
	while (*words && !token_is(token, *words))
		words++;
	return *words;
}

/* The macro whose arguments end at @close, if a body follows them. */
static const struct token *iterator_at(const struct tokens *tokens, const struct token *close)
{
	static const char *const keywords[] = { "while", "switch", "return", "else", NULL };
	const struct token *next = close + 1, *name;

	if (!close->brace || !token_is(close, ")") ||
	    (next->kind != TOKEN_WORD && !token_is(next, "{") && !is_one_of(next, odd_bodies)))
		return NULL;
	name = token_opener(close);
	name -= name->kind != TOKEN_END;
	if (name->kind != TOKEN_WORD || name->length < strlen(LOOP) || !starts_statement(name) ||
	    is_one_of(name, keywords) || strstr(name->text, "typeof"))
		return NULL;
	if (token_is(next, "{") || strstr(name->text, "for_each") ||
	    str_starts(name->text, "scoped_"))
		return name;
	return next->line > close->line && column(tokens, next) > column(tokens, name) ? name :
											 NULL;
}

/* Writes @word over @token, and blanks after it. */
static void overwrite(char *copy, const struct token *token, const char *word)
{
	for (size_t i = 0; i < token->length; i++)
		copy[token->offset + i] = *word ? *word++ : ' ';
}

static void disguise_iterator(char *copy, const struct token *name, const struct token *body)
{
	if (is_one_of(body, odd_bodies) && name->length >= strlen(PLAIN_LOOP))
		overwrite(copy, name, PLAIN_LOOP);
	else if (!strstr(name->text, "for_each"))
		for (size_t i = 0; i < strlen(LOOP); i++)
			copy[name->offset + i] = LOOP[i];
}

/* "context_unsafe(a; b;);" becomes a block: spatch would drop its statements in silence. */
static void unwrap_statements(char *copy, const struct token *close)
{
	const struct token *open, *inner;

	if (!close->brace || !token_is(close, ")") || !token_is(close + 1, ";"))
		return;
	open = token_opener(close);
	if (!open->kind || !token_is(open - 1, WRAPPER) || !starts_statement(open - 1))
		return;
	for (inner = open; inner < close && !token_is(inner, ";");)
		inner++;
	if (inner == close)
		return;
	overwrite(copy, open - 1, "");
	overwrite(copy, open, "{");
	overwrite(copy, close, ";");
	overwrite(copy, close + 1, "}");
}

/* Kernels keep adding annotations, such as __must_not_hold(), to put before a function's body. */
static void drop_annotations(char *copy, const struct token *body)
{
	const struct token *token = token_function(body);
	int depth = 0;

	if (!token)
		return;
	do {
		token++;
		depth += token_is(token, "(") - token_is(token, ")");
	} while (depth && token < body);
	while (++token < body)
		overwrite(copy, token, "");
}

char *disguise_macros(struct arena *arena, const char *text)
{
	SCRATCH(scratch);
	char *copy = arena_strdup(arena, text);
	struct tokens tokens;

	tokens_read(scratch, text, &tokens);
	vec_each(token, &tokens.code) {
		const struct token *name = iterator_at(&tokens, token);

		if (name)
			disguise_iterator(copy, name, token + 1);
		unwrap_statements(copy, token);
		drop_annotations(copy, token);
	}
	return copy;
}
