// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/lexer.h"

#include <ctype.h>
#include <string.h>

#include "base/str.h"
#include "types/suggest.h"

struct lex_cursor {
	struct lexer *lexer;
	const char *at, *end, *line_start;
	unsigned int line;
	VEC(struct lexeme) lexemes;
};

void lexer_complain(const struct lexer *lexer, const struct lexeme *where, const char *format, ...)
{
	const char *text;
	va_list args;

	va_start(args, format);
	text = arena_vprintf(lexer->arena, format, args);
	va_end(args);
	error_format(lexer->err, "%s:%u:%u: %s", lexer->path, where->line, where->column, text);
}

bool lexer_expected(const struct lexer *lexer, const char *what, const struct strv *known)
{
	const struct lexeme *next = lexer->next;

	if (next->kind == LEX_END || next->kind == LEX_BREAK)
		return lexer_error(lexer, next, "expected %s, found the end of the %s", what,
				   next->kind == LEX_END ? "file" : "statement");
	return lexer_error(lexer, next, "expected %s, found '%s'%s", what, next->text,
			   known ? suggest(lexer->arena, next->text, known) : "");
}

static bool looking_at(const struct lex_cursor *cursor, const char *text)
{
	return (size_t)(cursor->end - cursor->at) >= strlen(text) &&
	       !memcmp(cursor->at, text, strlen(text));
}

static bool skip(struct lex_cursor *cursor, const char *text)
{
	if (!looking_at(cursor, text))
		return false;
	cursor->at += strlen(text);
	return true;
}

static bool at_line_end(const struct lex_cursor *cursor)
{
	return cursor->at == cursor->end || *cursor->at == '\n';
}

static bool skip_line_end(struct lex_cursor *cursor)
{
	if (!skip(cursor, "\n"))
		return false;
	cursor->line++;
	cursor->line_start = cursor->at;
	return true;
}

/* Commas are blanks too, and a backslash joins two lines. */
static void skip_blanks(struct lex_cursor *cursor)
{
	for (;;) {
		if (skip(cursor, "#")) {
			while (!at_line_end(cursor))
				cursor->at++;
		} else if (looking_at(cursor, "\\\n")) {
			cursor->at++;
			skip_line_end(cursor);
		} else if (!skip(cursor, " ") && !skip(cursor, "\t") && !skip(cursor, ",") &&
			   !skip(cursor, "\f")) {
			return;
		}
	}
}

static bool read_string(struct lex_cursor *cursor, struct lexeme *lexeme)
{
	struct buf text = { .arena = cursor->lexer->arena };

	while (!skip(cursor, "\"")) {
		if (looking_at(cursor, "\\\"") || looking_at(cursor, "\\\\"))
			cursor->at++;
		if (at_line_end(cursor) || !*cursor->at)
			return lexer_error(cursor->lexer, lexeme,
					   "this string has no closing quote on its line");
		buf_putc(&text, *cursor->at++);
	}
	lexeme->kind = LEX_STRING;
	lexeme->text = buf_str(&text);
	return true;
}

static bool in_word(const struct lex_cursor *cursor)
{
	return cursor->at < cursor->end && *cursor->at && !looking_at(cursor, "..") &&
	       (isalnum((unsigned char)*cursor->at) || strchr("_-+./@[]:", *cursor->at));
}

static bool read_lexeme(struct lex_cursor *cursor, struct lexeme *lexeme)
{
	static const char *const marks[] = { "..", "<=", ">=", "==", "!=", "<",
					     ">",  "=",	 "{",  "}",  "(",  ")" };
	const char *start = cursor->at;

	if (skip_line_end(cursor) || skip(cursor, ";")) {
		lexeme->kind = LEX_BREAK;
		return true;
	}
	if (skip(cursor, "\""))
		return read_string(cursor, lexeme);
	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		if (skip(cursor, marks[i])) {
			lexeme->kind = LEX_MARK;
			lexeme->text = marks[i];
			return true;
		}
	}
	while (in_word(cursor))
		cursor->at++;
	if (cursor->at == start && isgraph((unsigned char)*start))
		return lexer_error(cursor->lexer, lexeme, "unexpected '%c'", *start);
	if (cursor->at == start)
		return lexer_error(
			cursor->lexer, lexeme,
			"unexpected byte 0x%02x; save the file as UTF-8 text, with ASCII "
			"outside strings and comments",
			(unsigned char)*start);
	lexeme->kind = LEX_WORD;
	lexeme->text = arena_strndup(cursor->lexer->arena, start, (size_t)(cursor->at - start));
	return true;
}

bool lexer_start(struct lexer *lexer, const char *text, size_t size)
{
	struct lex_cursor cursor = { lexer, text, text + size, text, .line = 1 };

	for (;;) {
		struct lexeme *lexeme = vec_add(lexer->arena, &cursor.lexemes);

		skip_blanks(&cursor);
		*lexeme = (struct lexeme){ LEX_END, "", cursor.line,
					   (unsigned int)(cursor.at - cursor.line_start) + 1 };
		if (cursor.at == cursor.end)
			break;
		if (!read_lexeme(&cursor, lexeme))
			return false;
	}
	lexer->next = cursor.lexemes.at;
	return true;
}

bool lexer_at(const struct lexer *lexer, const char *text)
{
	return lexer->next->kind != LEX_STRING && str_eq(lexer->next->text, text);
}

bool lexer_take(struct lexer *lexer, const char *text)
{
	if (!lexer_at(lexer, text))
		return false;
	lexer->next++;
	return true;
}

void lexer_skip_breaks(struct lexer *lexer)
{
	while (lexer->next->kind == LEX_BREAK)
		lexer->next++;
}
