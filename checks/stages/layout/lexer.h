/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A contract file as words, strings and marks, with a cursor over them.
 */
#ifndef PERFVET_STAGES_LAYOUT_LEXER_H
#define PERFVET_STAGES_LAYOUT_LEXER_H

#include "base/error.h"
#include "base/vec.h"

/* Nesting beyond this is refused, which bounds the recursion. */
#define MAX_NESTING 32

enum lexeme_kind { LEX_END, LEX_BREAK, LEX_WORD, LEX_STRING, LEX_MARK };

struct lexeme {
	enum lexeme_kind kind; /* a break is the end of a line, or ";" */
	const char *text;
	unsigned int line, column;
};

struct lexer {
	struct arena *arena;
	const char *path;
	const struct lexeme *next; /* never moves past LEX_END */
	unsigned int nesting;
	struct error *err;
};

bool lexer_start(struct lexer *lexer, const char *text, size_t size);

/* Whether the next word or mark is @text; lexer_take() also steps over it. */
bool lexer_at(const struct lexer *lexer, const char *text);
bool lexer_take(struct lexer *lexer, const char *text);
void lexer_skip_breaks(struct lexer *lexer);

/* Sets an error at @where. */
void lexer_complain(const struct lexer *lexer, const struct lexeme *where, const char *format, ...)
	PRINTF_LIKE(3, 4);
#define lexer_error(...) (lexer_complain(__VA_ARGS__), error_failed())
/* "expected @what, found ...". With @known, a near miss is suggested. Returns false. */
bool lexer_expected(const struct lexer *lexer, const char *what, const struct strv *known);

#endif
