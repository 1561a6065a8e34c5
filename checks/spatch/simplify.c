// SPDX-License-Identifier: GPL-2.0-only
#include "spatch/simplify.h"

#include "base/str.h"
#include "base/word.h"
#include "csrc/words.h"

#define LOOP "for_"
#define PLAIN_LOOP "while"

struct simplifier {
	const char *text;
	char *copy;
	struct tokens tokens;
	const char *iterators; /* the script, from its first "iterator name" on */
};

/* Writes @word over the tokens from @first to @last, and blanks after it. Line breaks stay. */
static void overwrite(const struct simplifier *file, const struct token *first,
		      const struct token *last, const char *word)
{
	for (size_t i = first->offset; i < last->offset + last->length; i++)
		if (*word)
			file->copy[i] = *word++;
		else if (file->text[i] != '\n' && !str_starts(file->text + i, "\\\n"))
			file->copy[i] = ' ';
}

static size_t column(const struct simplifier *file, const struct token *token)
{
	return token->offset - file->tokens.lines.at[token->line - 1];
}

/* spatch takes a macro for a loop if it is named like one, unless the body starts oddly. */
static void rename_iterator(const struct simplifier *file, const struct token *name,
			    const struct token *body)
{
	bool odd = name_in(body->text, "break continue goto do ++ --") || token_is(body, "*");
	bool block = token_is(body, "{"), each = strstr(name->text, "for_each");

	if ((!odd && !block && body->kind != TOKEN_WORD) || name->length < strlen(LOOP) ||
	    name_in(name->text, "while switch return else") || strstr(name->text, "typeof") ||
	    word_find(file->iterators, name->text))
		return;
	if (!block && !each && !str_starts(name->text, "scoped_") &&
	    (body->line == body[-1].line || column(file, body) <= column(file, name)))
		return;
	if (odd && name->length >= strlen(PLAIN_LOOP))
		overwrite(file, name, name, PLAIN_LOOP);
	else if (!each)
		memcpy(file->copy + name->offset, LOOP, strlen(LOOP));
}

/* "context_unsafe(a; b;);" becomes a block: spatch would drop its statements in silence. */
static void unwrap_statements(const struct simplifier *file, const struct token *name,
			      const struct token *close)
{
	const struct token *end = name;

	while (end->kind && !token_is(end, ";"))
		end++;
	if (end > close || !token_is(close + 1, ";"))
		return;
	overwrite(file, name, name + 1, "{");
	overwrite(file, close, close, ";");
	overwrite(file, close + 1, close + 1, "}");
}

/* asm volatile(ALTERNATIVE(...) : "=r" (a) : "r" (b)) becomes the call as_((a), (b)). */
static void asm_to_call(const struct simplifier *file, const struct token *name)
{
	const struct token *open = name, *close, *from;
	const char *comma = "";

	while (open->kind == TOKEN_WORD)
		open++;
	close = token_closer(open);
	if (!token_is(open, "(") || !close->kind)
		return;
	overwrite(file, name, open - 1, "as_");
	from = open + 1;
	for (const struct token *at = from; at < close; at++) {
		if (!token_is(at, "("))
			continue;
		if (at[-1].kind == TOKEN_STRING) {
			overwrite(file, from, at - 1, comma);
			comma = ",";
			from = token_closer(at) + 1;
		}
		at = token_closer(at);
	}
	if (from < close)
		overwrite(file, from, close - 1, "");
}

static void simplify_function(const struct simplifier *file, const struct token *open)
{
	/* Kernels keep adding annotations, such as __must_not_hold(), to put before a body. */
	for (const struct token *at = token_closer(token_function(open) + 1) + 1; at < open; at++)
		overwrite(file, at, at, "");
	for (const struct token *at = open + 1; at->brace; at++) {
		if (at->kind != TOKEN_WORD)
			continue;
		if (name_in(at->text, "asm __asm__ __asm asm_inline asm_goto_output"))
			asm_to_call(file, at);
		else if (!token_is(at + 1, "(") || !name_in(at[-1].text, "; { } ) : else") ||
			 !token_closer(at + 1)->kind)
			continue;
		else if (token_is(at, "context_unsafe"))
			unwrap_statements(file, at, token_closer(at + 1));
		else
			rename_iterator(file, at, token_closer(at + 1) + 1);
	}
}

char *simplify_source(struct arena *arena, const char *text, const char *script)
{
	SCRATCH(scratch);
	const char *iterators = strstr(script, "iterator name");
	struct simplifier file = { text, arena_strdup(arena, text),
				   .iterators = iterators ? iterators : "" };

	tokens_read(scratch, text, &file.tokens);
	vec_each(token, &file.tokens.code)
		if (token_function(token))
			simplify_function(&file, token);
	/* "#define ROW(a, b) { a, b }," makes spatch 1.1.1 raise Impossible on any initialiser rule. */
	vec_each(token, &file.tokens.directives)
		if (token_is(token, "}") && token_is(token + 1, ",") && !token[2].kind)
			overwrite(&file, token + 1, token + 1, "");
	return file.copy;
}
