// SPDX-License-Identifier: GPL-2.0-only
#include "spatch/simplify.h"

#include <string.h>

#include "base/str.h"
#include "base/word.h"
#include "spatch/outline.h"

#define BLANKS " \t\r\n"
#define LOOP "for_"
#define PLAIN_LOOP "while"

struct simplifier {
	struct arena *arena;
	const char *code; /* of the outline */
	char *copy;
	const char *iterators; /* the script, from its first "iterator name" on */
};

/* Writes @word over the @length bytes at @at, and blanks after it. */
static void overwrite(const struct simplifier *file, const char *at, size_t length,
		      const char *word)
{
	char *to = file->copy + (at - file->code);

	blank_out(to, length);
	while (*word)
		*to++ = *word++;
}

static bool word_in(const struct simplifier *file, const char *at, const char *words)
{
	return word_length(at) && word_find(words, arena_strndup(file->arena, at, word_length(at)));
}

static bool starts_statement(const struct simplifier *file, const char *at)
{
	const char *last = code_before(file->code, at);

	return strchr(";{}):", *last) || (last - file->code > 3 && str_starts(last - 3, "else"));
}

static size_t column(const struct simplifier *file, const char *at)
{
	const char *newline = memrchr(file->code, '\n', (size_t)(at - file->code));

	return (size_t)(at - (newline ? newline : file->code));
}

/* spatch takes a macro for a loop if it is named like one, unless the body starts oddly. */
static void rename_iterator(const struct simplifier *file, const char *name, const char *close)
{
	const char *body = close + 1 + strspn(close + 1, BLANKS);
	const char *word = arena_strndup(file->arena, name, word_length(name));
	bool odd = word_in(file, body, "break continue goto do") || *body == '*' ||
		   str_starts(body, "++") || str_starts(body, "--");
	bool indented = memchr(close, '\n', (size_t)(body - close)) &&
			column(file, body) > column(file, name);

	if ((!odd && *body != '{' && !is_word_char(*body)) || strlen(word) < strlen(LOOP) ||
	    word_in(file, name, "while switch return else") || strstr(word, "typeof") ||
	    word_in(file, name, file->iterators))
		return;
	if (*body != '{' && !indented && !strstr(word, "for_each") && !str_starts(word, "scoped_"))
		return;
	if (odd && strlen(word) >= strlen(PLAIN_LOOP))
		overwrite(file, name, strlen(word), PLAIN_LOOP);
	else if (!strstr(word, "for_each"))
		overwrite(file, name, strlen(LOOP), LOOP);
}

/* "context_unsafe(a; b;);" becomes a block: spatch would drop its statements in silence. */
static void unwrap_statements(const struct simplifier *file, const char *name, const char *close)
{
	const char *open = strchr(name, '(');

	if (close[1] != ';' || !memchr(open, ';', (size_t)(close - open)))
		return;
	overwrite(file, name, word_length(name), "");
	overwrite(file, open, 1, "{");
	overwrite(file, close, 2, ";}");
}

/* asm volatile(ALTERNATIVE(...) : "=r" (a) : "r" (b)) becomes the call as_((a), (b)). */
static void asm_to_call(const struct simplifier *file, const char *name)
{
	const char *open = name + strcspn(name, "(;"), *at;
	bool in_operand = false, any = false;
	unsigned int depth = 1;

	if (*open != '(')
		return;
	overwrite(file, name, (size_t)(open - name), "as_");
	for (at = open + 1; *at && (depth -= *at == ')'); at++) {
		if (*at == '(' && depth++ == 1) {
			const char *constraint = code_before(file->code, at);

			in_operand = *constraint == '"';
			if (in_operand && any)
				overwrite(file, constraint, 1, ",");
			any |= in_operand;
		}
		if (!in_operand)
			overwrite(file, at, 1, "");
		in_operand &= depth > 1;
	}
}

static void simplify_function(const struct simplifier *file, const struct function_span *function)
{
	/* Kernels keep adding annotations, such as __must_not_hold(), to put before a body. */
	for (const char *at = function->annotations; at < function->open; at++)
		if (!strchr(BLANKS, *at))
			overwrite(file, at, 1, "");
	for (const char *at = function->open; at < function->close; at++) {
		const char *name = *at == ')' ? code_callee(function->open, at) : NULL;

		if ((*at == 'a' || *at == '_') && !is_word_char(at[-1]) &&
		    word_in(file, at, "asm __asm__ __asm asm_inline asm_goto_output"))
			asm_to_call(file, at);
		if (!name || !starts_statement(file, name))
			continue;
		if (word_in(file, name, "context_unsafe"))
			unwrap_statements(file, name, at);
		else
			rename_iterator(file, name, at);
	}
}

/* "#define ROW(a, b) { a, b }," makes spatch 1.1.1 raise Impossible on any initialiser rule. */
static void drop_row_commas(const struct simplifier *file)
{
	for (char *at = strchr(file->copy, '}'); at; at = strchr(at + 1, '}')) {
		char *comma = at + 1 + strspn(at + 1, " \t");
		const char *next = *comma == ',' ? comma + 1 + strspn(comma + 1, " \t\r") : NULL;

		if (next && file->code[comma - file->copy] == ' ' &&
		    (strchr("\n/", *next) || str_starts(next, "\\\n\n")))
			*comma = ' ';
	}
}

char *simplify_source(struct arena *arena, const char *text, const char *script)
{
	SCRATCH(scratch);
	const struct outline outline = outline_read(scratch, text);
	const char *iterators = strstr(script, "iterator name");
	const struct simplifier file = { scratch, outline.code, arena_strdup(arena, text),
					 iterators ? iterators : "" };

	vec_each(function, &outline.functions)
		simplify_function(&file, function);
	drop_row_commas(&file);
	return file.copy;
}
