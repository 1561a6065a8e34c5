// SPDX-License-Identifier: GPL-2.0-only
#include "report/prose.h"

size_t prose_width(const char *text)
{
	size_t width = 0;

	for (; *text; text++) {
		if (*text == '\n')
			width = 0;
		else if (*text == '\t')
			width = (width | 7) + 1;
		else if ((*text & 0xc0) != 0x80)
			width++;
	}
	return width;
}

void prose_line(struct buf *out, const char *prefix, const char *format, ...)
{
	size_t start = out->length;
	va_list args;

	va_start(args, format);
	buf_puts(out, prefix);
	buf_puts(out, str_printable(out->arena, arena_vprintf(out->arena, format, args)));
	va_end(args);
	while (out->length > start && out->data[out->length - 1] == ' ')
		out->length--;
	buf_putc(out, '\n');
}

void prose_block(struct buf *out, const char *prefix, const char *text)
{
	struct strv lines = str_lines(out->arena, text ? text : "");

	vec_each(line, &lines)
		prose_line(out, prefix, "%s", *line);
}

void prose_wrap(struct buf *out, const char *first, const char *rest, size_t width,
		const char *text)
{
	struct strv words = str_split(out->arena, text, " \t\n");
	size_t column = prose_width(first);

	buf_puts(out, first);
	vec_each(raw, &words) {
		const char *word = str_printable(out->arena, *raw);

		if (raw != words.at && column + 1 + prose_width(word) > width) {
			buf_printf(out, "\n%s", rest);
			column = prose_width(rest);
		} else if (raw != words.at) {
			buf_putc(out, ' ');
			column++;
		}
		buf_puts(out, word);
		column += prose_width(word);
	}
	buf_putc(out, '\n');
}
