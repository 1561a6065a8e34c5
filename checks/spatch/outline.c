// SPDX-License-Identifier: GPL-2.0-only
#include "spatch/outline.h"

#include <ctype.h>
#include <string.h>

#include "base/str.h"
#include "base/word.h"

void blank_out(char *text, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (text[i] != '\n' && !str_starts(text + i, "\\\n"))
			text[i] = ' ';
}

/* Blanks the comment or the quoted text at @at, if there is one. Returns what follows. */
static char *blank_literal(char *at)
{
	char *end = at + 1;

	if (*at == '"' || *at == '\'') {
		while (*end && *end != *at && *end != '\n')
			end += *end == '\\' && end[1] ? 2 : 1;
		blank_out(at + 1, (size_t)(end - at - 1));
		return end + (*end == *at);
	}
	if (*at != '/' || (*end != '/' && *end != '*'))
		return end;
	end = *end == '/' ? strchrnul(at, '\n') : strstr(at + 2, "*/");
	end = end ? end + (*end == '*' ? 2 : 0) : at + strlen(at);
	blank_out(at, (size_t)(end - at));
	return end;
}

static void blank_directives(char *code)
{
	unsigned int dead = 0; /* the depth of conditionals from an "#if 0" inwards */

	for (char *line = code, *end; *line; line = end + (*end == '\n')) {
		const char *word = line + strspn(line, " \t");
		bool directive = *word == '#';

		end = strchrnul(line, '\n');
		while (*end && end > line && end[-1] == '\\')
			end = strchrnul(end + 1, '\n');
		word = directive ? word + 1 + strspn(word + 1, " \t") : "";
		if (!dead)
			dead = str_starts(word, "if 0") &&
			       strchr("\n", word[4 + strspn(word + 4, " ")]);
		else if (str_starts(word, "if"))
			dead++;
		else if (str_starts(word, "endif") || (dead == 1 && str_starts(word, "el")))
			dead--;
		if (directive || dead)
			for (; line < end; line++)
				*line = *line == '\n' ? '\n' : ' ';
	}
}

const char *code_before(const char *start, const char *at)
{
	while (at > start && isspace((unsigned char)*--at))
		;
	return at;
}

static const char *word_ending_at(const char *start, const char *last)
{
	if (!is_word_char(*last))
		return NULL;
	while (last > start && is_word_char(last[-1]))
		last--;
	return last;
}

const char *code_callee(const char *start, const char *close)
{
	for (unsigned int depth = 0; close > start; close--) {
		depth += *close == ')';
		if (*close == '(' && !--depth)
			return word_ending_at(start, code_before(start, close));
	}
	return NULL;
}

/* The ")" before @at, past annotations such as __no_context_analysis. NULL if there is none. */
static const char *parenthesis_before(const char *start, const char *at)
{
	for (;;) {
		const char *last = code_before(start, at);

		at = word_ending_at(start, last);
		if (!at || at == start || !str_starts(at, "__"))
			return *last == ')' ? last : NULL;
	}
}

/* The arguments of an annotation are expressions, which hold no "void" and no "TYPE name". */
static bool declares_parameters(const char *name, const char *close)
{
	for (const char *at = strchr(name, '('); at < close; at++) {
		const char *next = at + 1 + strspn(at + 1, " \t\n");

		if (str_starts(at, "(void)") ||
		    (is_word_char(*at) && next > at + 1 && (is_word_char(*next) || *next == '*')))
			return true;
	}
	return false;
}

/* Finds the name of the function whose body starts at .open, past such as __acquires(lock). */
static bool find_head(const char *code, struct function_span *function)
{
	const char *close = parenthesis_before(code, function->open);

	while (close && (function->name = code_callee(code, close))) {
		function->annotations = close + 1;
		if (!str_starts(function->name, "__") || declares_parameters(function->name, close))
			return true;
		close = parenthesis_before(code, function->name);
	}
	return false;
}

/* Both arms of an #ifdef may open a brace, so one that closes in column 0 ends the function. */
static const char *closing_brace(const char *at)
{
	for (unsigned int depth = 0; *at; at++) {
		depth += *at == '{';
		if (*at == '}' && (!--depth || str_starts(at - 1, "\n}\n")))
			break;
	}
	return at;
}

struct outline outline_read(struct arena *arena, const char *text)
{
	char *code = arena_strdup(arena, text);
	struct outline outline = { .code = code };

	for (char *at = code; *at;)
		at = blank_literal(at);
	blank_directives(code);
	for (const char *at = strchr(code, '{'); at; at = strchr(at, '{')) {
		struct function_span function = { .open = at, .close = closing_brace(at) };

		if (find_head(code, &function))
			vec_push(arena, &outline.functions, function);
		at = function.close;
	}
	return outline;
}
