// SPDX-License-Identifier: GPL-2.0-only
/* preprocess(): expands macros. */
#include "base/str.h"
#include "csrc/parse/preprocess.h"

#define MAX_DEPTH 200
/* The budget. Tables of events, as in arch/x86/events/intel/core.c, need a tenth of it. */
#define STEPS_A_TOKEN 200
#define STEPS_A_FILE 200000

/* The tokens from .at up to, but without, .end. */
struct token_range {
	const struct token *at, *end;
};

static void expand(struct preprocessor *cpp, struct token_range range, const struct ifdef *ifdef,
		   struct token_list *out);

struct macro *macro_find(const struct preprocessor *cpp, const char *name,
			 const struct ifdef *ifdef)
{
	struct macro *macro = map_get(&cpp->macros, name);

	while (macro && (macro->position > cpp->position || !ifdef_agrees(macro->ifdef, ifdef)))
		macro = macro->earlier;
	return macro;
}

static bool spend(struct preprocessor *cpp)
{
	if (--cpp->budget < 0 || cpp->depth > MAX_DEPTH)
		cpp->file->failure = "its macros expand to too much code";
	return !cpp->file->failure;
}

static void emit(struct preprocessor *cpp, struct token_list *out, struct token token)
{
	if (spend(cpp))
		vec_push(cpp->scratch, out, token);
}

/* A token that the macro used at @name makes. */
static struct token made(const struct token *name, enum token_kind kind, const char *text)
{
	struct token token = *name;

	token.kind = kind;
	token.text = text;
	token.expanded = true;
	return token;
}

/* The "," or ")" that ends the argument at @at. NULL if there is none, or an #if cuts it. */
static const struct token *argument_end(struct preprocessor *cpp, const struct token *at,
					const struct token *end, bool commas)
{
	int parentheses = 0, ifs = 0;

	for (; at < end && spend(cpp); at++) {
		if (!parentheses && (token_is(at, ")") || (commas && token_is(at, ","))))
			return ifs ? NULL : at;
		parentheses += token_is(at, "(") - token_is(at, ")");
		ifs += (at->kind == TOKEN_IF) - (at->kind == TOKEN_ENDIF);
		if (ifs < (at->kind == TOKEN_ELSE))
			break;
	}
	return NULL;
}

/* If @word is a parameter of @macro, what @use gives for it. Else .at is NULL. */
static struct token_range argument_for(struct preprocessor *cpp, const struct macro *macro,
				       struct token_range use, const struct token *word)
{
	struct token_range given = { NULL, use.at + 1 };

	for (const struct token *name = macro->parameters ? macro->parameters + 1 : macro->body;
	     word->kind == TOKEN_WORD && name + 1 < macro->body; name += 2) {
		bool rest = token_is(name, "...") || token_is(name + 1, "...");

		given.at = given.end + !token_is(given.end, ")");
		given.end = argument_end(cpp, given.at, use.end, !rest);
		if (!given.end)
			break;
		if (token_is(word, token_is(name, "...") ? "__VA_ARGS__" : name->text))
			return given;
	}
	/* An argument that an #if cuts in two gives a "#", which does not parse. */
	return given.end ? (struct token_range){ 0 } : (struct token_range){ word, word };
}

static const char *quoted(struct arena *arena, struct token_range range)
{
	struct buf text = { .arena = arena };

	buf_putc(&text, '"');
	for (; range.at < range.end; range.at++)
		buf_puts(&text, range.at->text);
	buf_putc(&text, '"');
	return buf_str(&text);
}

/* Joins the token at @right to the one before it. */
static void paste(struct preprocessor *cpp, struct token_list *list, size_t right)
{
	struct token *left = &list->at[right - 1];

	if (left->kind > TOKEN_NUMBER || left[1].kind > TOKEN_NUMBER)
		return;
	left->text = arena_printf(cpp->arena, "%s%s", left->text, left[1].text);
	left->final = false;
	cpp->budget -= (long)strlen(left->text);
	memmove(left + 1, left + 2, (--list->n - right) * sizeof(*left));
}

static struct token_list substitute(struct preprocessor *cpp, const struct macro *macro,
				    struct token_range use, const struct ifdef *ifdef)
{
	struct token_list out = { 0 };
	size_t left = 0; /* where the left operand of a "##" starts */

	for (const struct token *token = macro->body; token->kind && spend(cpp); token++) {
		struct token_range given = argument_for(cpp, macro, use, token);
		bool pasted = token_is(token - 1, "##");
		size_t start = out.n;

		if (token_is(token, "##") || token_is(token, "#"))
			continue;
		/* As in gcc, ", ## args" drops the comma if there are none. */
		if (pasted && given.at && given.at == given.end && token_is(token - 2, ",") &&
		    out.n)
			out.n--;
		else if (!given.at || given.at == token)
			emit(cpp, &out, made(use.at, token->kind, given.at ? "#" : token->text));
		else if (token_is(token - 1, "#"))
			emit(cpp, &out, made(use.at, TOKEN_STRING, quoted(cpp->arena, given)));
		else if (pasted || token_is(token + 1, "##"))
			while (given.at < given.end)
				emit(cpp, &out, *given.at++);
		else
			expand(cpp, given, ifdef, &out);
		if (pasted && left < start && start < out.n)
			paste(cpp, &out, start);
		left = pasted ? left : start;
	}
	vec_each(token, &out)
		token->expanded = true;
	return out;
}

/* @use is a macro's name, and every "(...)" that follows it. */
static void invoke(struct preprocessor *cpp, struct token_range use, const struct ifdef *ifdef,
		   struct token_list *out)
{
	struct macro *macro = macro_find(cpp, use.at->text, ifdef);
	const struct ifdef *open = macro ? ifdef_open(macro->ifdef, ifdef) : NULL;
	struct token_range rest = { use.at + 1, use.end };
	struct token name = *use.at;
	struct token_list body;

	cpp->depth++;
	if (open && spend(cpp)) {
		for (int arm = 0; arm < 2; arm++) {
			emit(cpp, out, made(use.at, TOKEN_IF + arm, open->test));
			invoke(cpp, use, ifdef_new(cpp->scratch, ifdef, open->test, !arm), out);
		}
		emit(cpp, out, made(use.at, TOKEN_ENDIF, open->test));
	} else if (!macro || !macro->body || macro->expanding ||
		   (macro->parameters && rest.at == rest.end)) {
		name.final = macro && macro->expanding;
		emit(cpp, out, name);
		expand(cpp, rest, ifdef, out);
	} else {
		const struct token *close =
			macro->parameters ? argument_end(cpp, rest.at + 1, use.end, false) : use.at;

		body = substitute(cpp, macro, use, ifdef);
		rest.at = close ? close + 1 : use.end;
		expand(cpp, rest, ifdef, &body);
		macro->expanding = true;
		if (body.n)
			expand(cpp, (struct token_range){ body.at, vec_end(&body) }, ifdef, out);
		macro->expanding = false;
	}
	cpp->depth--;
}

static void expand(struct preprocessor *cpp, struct token_range range, const struct ifdef *ifdef,
		   struct token_list *out)
{
	for (const struct token *at = range.at, *end; at < range.end && spend(cpp); at = end) {
		const struct token *close;

		end = at + 1;
		if (!cpp->depth)
			cpp->position = (size_t)(at - cpp->unexpanded.at);
		if (at->kind > TOKEN_IF && ifdef)
			ifdef = ifdef->outer;
		if (at->kind == TOKEN_IF || at->kind == TOKEN_ELSE)
			ifdef = ifdef_new(cpp->scratch, ifdef, at->text,
					  at->negated == (at->kind == TOKEN_ELSE));
		if (at->kind != TOKEN_WORD || at->final || !map_has(&cpp->macros, at->text)) {
			emit(cpp, out, *at);
			continue;
		}
		while (end < range.end && token_is(end, "(") &&
		       (close = argument_end(cpp, end + 1, range.end, false)))
			end = close + 1;
		invoke(cpp, (struct token_range){ at, end }, ifdef, out);
		if (end < range.end && token_is(end, "("))
			emit(cpp, out, made(at, TOKEN_PUNCT, "#"));
	}
}

/* Sets each .skip, and keeps the lines in order where a macro has moved its arguments. */
static void link_tokens(struct arena *scratch, struct token_list *code)
{
	VEC(struct token *) open = { 0 };

	for (struct token *token = code->at + 1; token->kind; token++) {
		if (token->line < token[-1].line) {
			token->line = token[-1].line;
			token->offset = token[-1].offset;
			token->length = token[-1].length;
		}
		if (token->kind > TOKEN_IF && open.n) {
			struct token *before = open.at[--open.n];

			before->skip = (uint32_t)(token - before);
		}
		if (token->kind == TOKEN_IF || token->kind == TOKEN_ELSE)
			vec_push(scratch, &open, token);
	}
}

void preprocess(struct arena *arena, struct syntax *file, const struct includer *includer)
{
	SCRATCH(scratch);
	struct preprocessor cpp = { arena, scratch, file, .includer = includer };
	struct token_list code = { 0 };

	cpp.budget = STEPS_A_FILE + STEPS_A_TOKEN * (long)file->tokens.code.n;
	code.cap = cpp.unexpanded.cap = file->tokens.code.n + file->tokens.directives.n;
	code.at = arena_array(scratch, code.cap, sizeof(struct token));
	cpp.unexpanded.at = arena_array(scratch, code.cap, sizeof(struct token));
	directives_read(&cpp);
	expand(&cpp, (struct token_range){ cpp.unexpanded.at, vec_end(&cpp.unexpanded) }, NULL,
	       &code);
	code.n = file->failure ? 1 : code.n;
	vec_push(scratch, &code, vec_end(&file->tokens.code)[-1]);
	token_list_move(arena, &code);
	file->code = code;
	link_tokens(scratch, &file->code);
}
