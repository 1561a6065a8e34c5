// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/symbol.h"

#include <ctype.h>
#include <string.h>

#include "base/str.h"
#include "base/word.h"

static bool is_shouted(const char *word)
{
	while (*word && !islower((unsigned char)*word))
		word++;
	return !*word;
}

static bool is_attribute(const char *word)
{
	return str_eq(word, "__attribute__") || str_eq(word, "__printf") ||
	       str_eq(word, "__aligned") || str_eq(word, "__section");
}

/* DEFINE_MUTEX(name) and SYSCALL_DEFINE1(name, ...), but DEFINE_PER_CPU(type, name). */
static const char *macro_argument(struct arena *arena, const char *macro, const char *arguments)
{
	const char *name =
		word_before(arena, arguments,
			    arguments + strcspn(arguments, strstr(macro, "PER_CPU") ? ")" : ",)"));

	return name ? name : macro;
}

static const char *defined_name(struct arena *arena, const char *text)
{
	for (const char *at = text; *(at += strcspn(at, "(=[{;")); at++) {
		const char *name = word_before(arena, text, at);

		if (*at == '(' && at[1] == '*' && word_length(at + 2))
			return arena_strndup(arena, at + 2, word_length(at + 2));
		if (!name || is_attribute(name))
			continue;
		return *at == '(' && is_shouted(name) ? macro_argument(arena, name, at + 1) : name;
	}
	return NULL;
}

static bool starts_definition(const char *text)
{
	size_t length = word_length(text);

	return length && text[length] != ':';
}

static const char *macro_at(struct arena *arena, const struct strv *lines, size_t index)
{
	const char *name;

	while (index && str_ends(lines->at[index - 1], "\\"))
		index--;
	name = *lines->at[index] == '#' ? word_find(lines->at[index], "define") : NULL;
	if (!name)
		return NULL;
	name += strlen("define");
	name += strspn(name, " \t");
	return arena_strndup(arena, name, word_length(name));
}

/* A return type on a line of its own, or a comment, belongs to what comes next. */
static const char *name_from(struct arena *arena, const struct strv *lines, size_t index)
{
	for (; index < lines->n && *lines->at[index] && *lines->at[index] != '#'; index++) {
		const char *name = starts_definition(lines->at[index]) ?
					   defined_name(arena, lines->at[index]) :
					   NULL;

		if (name)
			return name;
	}
	return NULL;
}

const char *symbol_at(struct arena *arena, const struct strv *lines, unsigned int line)
{
	const char *name;

	if (!line || line > lines->n)
		return NULL;
	name = macro_at(arena, lines, line - 1);
	if (name)
		return name;
	for (size_t index = line; index-- > 0;) {
		const char *text = lines->at[index];
		bool above = index + 1 < line;

		if (above && (*text == '}' || (starts_definition(text) && str_ends(text, ";"))))
			break;
		/* "__acquires(lock)" under a function's head is no definition. */
		if (starts_definition(text) &&
		    !(index && str_starts(text, "__") && str_ends(lines->at[index - 1], ")")))
			return name_from(arena, lines, index);
	}
	return name_from(arena, lines, line - 1);
}
