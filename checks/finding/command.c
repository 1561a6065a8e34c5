// SPDX-License-Identifier: GPL-2.0-only
#include "finding/command.h"

#include "base/str.h"

struct strv command_words(struct arena *arena, const char *line)
{
	struct strv words = { 0 };

	while (*line) {
		const char *start = line;
		bool quoted = false;

		for (; *line && (quoted || *line != ' '); line++) {
			if (*line == '\'')
				quoted = !quoted;
			else if (*line == '\\' && !quoted && line[1])
				line++;
		}
		if (line > start)
			strv_push(arena, &words,
				  arena_strndup(arena, start, (size_t)(line - start)));
		line += *line == ' ';
	}
	return words;
}

char *command_unquote(struct arena *arena, const char *word)
{
	struct buf plain = { .arena = arena };

	for (bool quoted = false; *word; word++) {
		if (*word == '\'')
			quoted = !quoted;
		else if (*word == '\\' && !quoted && word[1])
			buf_putc(&plain, *++word);
		else
			buf_putc(&plain, *word);
	}
	return buf_str(&plain);
}
