// SPDX-License-Identifier: GPL-2.0-only
#include "base/word.h"

#include <ctype.h>
#include <string.h>

#include "base/str.h"

bool is_word_char(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

size_t word_length(const char *text)
{
	size_t length = 0;

	while (is_word_char(text[length]))
		length++;
	return length;
}

const char *word_find(const char *text, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = text; length && (at = strstr(at, word)); at++)
		if ((at == text || !is_word_char(at[-1])) && !is_word_char(at[length]))
			return at;
	return NULL;
}

char *word_before(struct arena *arena, const char *start, const char *end)
{
	const char *at;

	while (end > start && isblank((unsigned char)end[-1]))
		end--;
	for (at = end; at > start && is_word_char(at[-1]);)
		at--;
	return at < end ? arena_strndup(arena, at, (size_t)(end - at)) : NULL;
}

char *word_replace(struct arena *arena, const char *text, const char *word, const char *with)
{
	struct buf out = { .arena = arena };
	const char *at;

	while ((at = word_find(text, word))) {
		buf_add(&out, text, (size_t)(at - text));
		buf_puts(&out, with);
		text = at + strlen(word);
	}
	buf_puts(&out, text);
	return buf_str(&out);
}

bool member_is_within(const char *path, const char *outer)
{
	const char *rest = str_after(path, outer);

	return rest && (!*rest || *rest == '.' || *rest == '[');
}
