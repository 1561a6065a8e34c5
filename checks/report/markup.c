// SPDX-License-Identifier: GPL-2.0-only
#include "report/markup.h"

#include <string.h>

const char *markup_escape(struct arena *arena, const char *text)
{
	struct strv lines = str_lines(arena, text ? text : "");
	struct buf out = { .arena = arena };

	vec_each(line, &lines) {
		if (line != lines.at)
			buf_putc(&out, '\n');
		for (const char *at = str_printable(arena, *line); *at; at++) {
			if (strchr("<>&\"'", *at))
				buf_printf(&out, "&#%d;", *at);
			else
				buf_putc(&out, *at);
		}
	}
	return buf_str(&out);
}

void markup_add(struct buf *out, const char *pattern, ...)
{
	const char *slot;
	va_list args;

	va_start(args, pattern);
	for (; (slot = strstr(pattern, "%s")); pattern = slot + strlen("%s")) {
		buf_add(out, pattern, (size_t)(slot - pattern));
		buf_puts(out, markup_escape(out->arena, va_arg(args, const char *)));
	}
	va_end(args);
	buf_puts(out, pattern);
}
