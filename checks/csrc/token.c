// SPDX-License-Identifier: GPL-2.0-only
#include "csrc/token.h"

#include <ctype.h>
#include <string.h>

#include "base/str.h"
#include "base/word.h"

struct c_lexer {
	struct arena *arena;
	struct tokens *tokens;
	const char *text, *at;
	char *copy; /* room for the text of the tokens to come */
	uint32_t line, brace;
	size_t directive; /* index of the "#" being read; 0 in code */
	unsigned int dead; /* depth of conditionals from an "#if 0" inwards */
};

static size_t string_length(const char *at)
{
	size_t n = 1;

	while (at[n] && at[n] != at[0] && at[n] != '\n')
		n += at[n] == '\\' && at[n + 1] ? 2 : 1;
	return n + (at[n] == at[0]);
}

static size_t punct_length(const char *at)
{
	if (at[0] == '.')
		return at[1] == '.' && at[2] == '.' ? 3 : 1;
	if (at[0] == '-' && at[1] == '>')
		return 2;
	if (at[0] == at[1] && strchr("<>", at[0]))
		return at[2] == '=' ? 3 : 2;
	if (at[0] == at[1] && strchr("+-&|#", at[0]))
		return 2;
	return at[1] == '=' && strchr("+-*/%&|^<>=!", at[0]) ? 2 : 1;
}

static size_t measure(const char *at, enum token_kind *kind)
{
	size_t n = 0;

	if (*at == '"' || *at == '\'') {
		*kind = TOKEN_STRING;
		return string_length(at);
	}
	if (!is_word_char(*at)) {
		*kind = TOKEN_PUNCT;
		return punct_length(at);
	}
	*kind = isdigit((unsigned char)*at) ? TOKEN_NUMBER : TOKEN_WORD;
	while (is_word_char(at[n]) || (*kind == TOKEN_NUMBER && at[n] == '.' && at[n + 1] != '.'))
		n++;
	return n;
}

static void add_end(struct c_lexer *lexer, struct token_list *list)
{
	vec_push(lexer->arena, list,
		 ((struct token){ .text = "", .offset = (uint32_t)(lexer->at - lexer->text) }));
}

static void end_directive(struct c_lexer *lexer)
{
	struct token_list *list = &lexer->tokens->directives;
	const struct token *word;

	if (!lexer->directive)
		return;
	add_end(lexer, list);
	word = &list->at[lexer->directive + 1];
	lexer->directive = 0;
	if (!lexer->dead)
		lexer->dead = token_is(word, "if") && token_is(word + 1, "0") && !word[2].kind;
	else if (str_starts(word->text, "if"))
		lexer->dead++;
	else if (token_is(word, "endif") || (lexer->dead == 1 && str_starts(word->text, "el")))
		lexer->dead--;
}

/* Both arms of an #ifdef may open a brace. One that closes in column 0 ends the function. */
static void track_braces(struct c_lexer *lexer, struct token *token)
{
	const struct token_list *code = &lexer->tokens->code;

	if (token_is(token, "}")) {
		bool margin = token->offset && lexer->at[-1] == '\n' && lexer->at[1] == '\n';

		lexer->brace = margin ? 0 : code->at[lexer->brace].brace;
	}
	token->brace = lexer->brace;
	if (token_is(token, "{"))
		lexer->brace = (uint32_t)(token - code->at);
}

static void add_token(struct c_lexer *lexer)
{
	struct tokens *tokens = lexer->tokens;
	struct token token = { .text = lexer->copy, .line = lexer->line };
	size_t length = measure(lexer->at, &token.kind);

	token.offset = (uint32_t)(lexer->at - lexer->text);
	token.length = (uint32_t)length;
	memcpy(lexer->copy, lexer->at, length);
	lexer->copy += length + 1;
	if (*lexer->at == '#' && !lexer->directive)
		lexer->directive = tokens->directives.n;
	if (lexer->directive) {
		vec_push(lexer->arena, &tokens->directives, token);
	} else if (!lexer->dead) {
		vec_push(lexer->arena, &tokens->code, token);
		track_braces(lexer, &tokens->code.at[tokens->code.n - 1]);
	}
	lexer->at += length;
}

/* The length of the white space, comment or line splice at @at. */
static size_t blank_length(const char *at)
{
	const char *end;

	if (at[0] == '/' && at[1] == '*') {
		end = strstr(at + 2, "*/");
		return end ? (size_t)(end - at) + 2 : strlen(at);
	}
	if (at[0] == '/' && at[1] == '/')
		return strcspn(at, "\n");
	if (at[0] == '\\')
		return at[1] == '\n' ? 2 : (at[1] == '\r' && at[2] == '\n' ? 3 : 1);
	return isspace((unsigned char)at[0]) ? 1 : 0;
}

void token_list_move(struct arena *arena, struct token_list *list)
{
	list->cap = list->n + 1;
	list->at = memcpy(arena_array(arena, list->cap, sizeof(*list->at)), list->at,
			  list->n * sizeof(*list->at));
}

void tokens_read(struct arena *arena, const char *text, struct tokens *tokens)
{
	SCRATCH(scratch);
	struct c_lexer lexer = { .arena = scratch, .tokens = tokens, .text = text, .at = text };

	*tokens = (struct tokens){ 0 };
	vec_push(arena, &tokens->lines, 0);
	for (const char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n'))
		vec_push(arena, &tokens->lines, (uint32_t)(end + 1 - text));
	lexer.copy = arena_array(arena, strlen(text) + 1, 2);
	tokens->code.cap = strlen(text) / 6 + 8;
	tokens->code.at = arena_array(scratch, tokens->code.cap, sizeof(struct token));
	add_end(&lexer, &tokens->code);
	add_end(&lexer, &tokens->directives);
	while (*lexer.at) {
		size_t blank = blank_length(lexer.at);

		if (*lexer.at == '\n')
			end_directive(&lexer);
		lexer.at += blank;
		while (lexer.line < tokens->lines.n &&
		       text + tokens->lines.at[lexer.line] <= lexer.at)
			lexer.line++;
		if (!blank)
			add_token(&lexer);
	}
	end_directive(&lexer);
	add_end(&lexer, &tokens->code);
	token_list_move(arena, &tokens->code);
	token_list_move(arena, &tokens->directives);
}

const struct token *token_opener(const struct token *close)
{
	unsigned int depth = 0;

	for (; close->kind; close--) {
		if (token_is(close, ")"))
			depth++;
		else if (token_is(close, "(") && !--depth)
			break;
	}
	return close;
}

const struct token *token_closer(const struct token *open)
{
	unsigned int depth = 0;

	for (; open->kind; open++) {
		if (token_is(open, "("))
			depth++;
		else if (token_is(open, ")") && !--depth)
			break;
	}
	return open;
}

static const struct token *before_bare_annotations(const struct token *token)
{
	while (token[-1].kind == TOKEN_WORD && str_starts(token[-1].text, "__"))
		token--;
	return token;
}

/* Arguments are expressions, which hold no "void" and no "TYPE name". */
bool token_opens_parameters(const struct token *open)
{
	for (const struct token *at = open + 1; at->kind && !token_is(at, ")"); at++)
		if (token_is(at, "void") ||
		    (at->kind == TOKEN_WORD && (at[1].kind == TOKEN_WORD || token_is(at + 1, "*"))))
			return true;
	return false;
}

const struct token *token_function(const struct token *token)
{
	if (token->brace || !token_is(token, "{"))
		return NULL;
	/* Step over annotations such as __acquires(lock) and __no_context_analysis. */
	for (token = before_bare_annotations(token); token_is(token - 1, ")");
	     token = before_bare_annotations(token)) {
		const struct token *open = token_opener(token - 1);

		if (!open->kind || open[-1].kind != TOKEN_WORD)
			return NULL;
		token = open - 1;
		if (!str_starts(token->text, "__") || token_opens_parameters(open) ||
		    !token_is(before_bare_annotations(token) - 1, ")"))
			return token_is(token - 1, "struct") ? NULL : token;
	}
	return NULL;
}
