// SPDX-License-Identifier: GPL-2.0-only
#include "base/str.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool str_eq(const char *left, const char *right)
{
	return left == right || (left && right && *left == *right && !strcmp(left, right));
}

const char *str_after(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool str_starts(const char *text, const char *prefix)
{
	return str_after(text, prefix) != NULL;
}

bool str_ends(const char *text, const char *suffix)
{
	size_t length = strlen(text), tail = strlen(suffix);

	return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool str_any(bool (*test)(const char *, const char *), const char *text, const char *const *list)
{
	while (*list && !test(text, *list))
		list++;
	return *list != NULL;
}

const char *str_skip_bom(const char *text)
{
	return str_starts(text, "\xef\xbb\xbf") ? text + 3 : text;
}

bool str_to_u64(const char *text, uint64_t *value)
{
	char *end;

	if (!isdigit((unsigned char)*text))
		return false;
	errno = 0;
	*value = strtoull(text, &end, str_starts(text, "0x") ? 16 : 10);
	return !errno && !*end;
}

char *str_trim(struct arena *arena, const char *text)
{
	size_t length;

	while (isspace((unsigned char)*text))
		text++;
	length = strlen(text);
	while (length && isspace((unsigned char)text[length - 1]))
		length--;
	return arena_strndup(arena, text, length);
}

struct strv str_split(struct arena *arena, const char *text, const char *separators)
{
	struct strv fields = { 0 };

	while (*(text += strspn(text, separators))) {
		size_t length = strcspn(text, separators);

		strv_push(arena, &fields, arena_strndup(arena, text, length));
		text += length;
	}
	return fields;
}

struct strv str_lines(struct arena *arena, const char *text)
{
	struct strv lines = { 0 };

	while (*text) {
		size_t length = strcspn(text, "\n");
		bool carriage = length && text[length - 1] == '\r';

		strv_push(arena, &lines, arena_strndup(arena, text, length - carriage));
		text += length + (text[length] == '\n');
	}
	return lines;
}

const char *str_tail(const char *text, size_t count)
{
	const char *at = text + strlen(text);

	if (at > text && at[-1] == '\n')
		at--;
	for (; at > text; at--)
		if (at[-1] == '\n' && count-- <= 1)
			break;
	return at;
}

/* The length of the UTF-8 sequence at @text, or 0 if it is not a valid one. */
static size_t utf8_decode(const char *text, uint32_t *point)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;

	*point = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return 0;
	*point &= 0xffU >> (length + 1);
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*point = *point << 6 | (bytes[i] & 0x3fU);
	}
	if (*point < smallest[length] || *point > 0x10ffff || (*point & ~0x7ffU) == 0xd800)
		return 0;
	return length;
}

static bool is_control(uint32_t point)
{
	return (point < 0x20 && point != '\t') || (point >= 0x7f && point < 0xa0) ||
	       (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069) ||
	       point == 0xfffe || point == 0xffff;
}

static char *clean(struct arena *arena, const char *text, bool spell_controls)
{
	struct buf out = { .arena = arena };

	while (*text) {
		uint32_t point;
		size_t length = utf8_decode(text, &point);

		if (!length)
			buf_puts(&out, "\xef\xbf\xbd");
		else if (spell_controls && is_control(point))
			buf_printf(&out, point < 0x100 ? "\\x%02x" : "\\u%04x", point);
		else
			buf_add(&out, text, length);
		text += length ? length : 1;
	}
	return buf_str(&out);
}

char *str_utf8(struct arena *arena, const char *text)
{
	return clean(arena, text, false);
}

char *str_printable(struct arena *arena, const char *text)
{
	return clean(arena, text, true);
}

const char *str_shell_quote(struct arena *arena, const char *text)
{
	struct buf out = { .arena = arena };
	const char *at = text;

	while (*at && (isalnum((unsigned char)*at) || strchr("%+,-./:=@_", *at)))
		at++;
	if (*text && !*at)
		return text;
	buf_putc(&out, '\'');
	for (at = text; *at; at++) {
		if (*at == '\'')
			buf_puts(&out, "'\\''");
		else
			buf_putc(&out, *at);
	}
	buf_putc(&out, '\'');
	return buf_str(&out);
}

static char *buf_reserve(struct buf *buf, size_t length)
{
	if (!buf->data || buf->length + length >= buf->capacity) {
		size_t capacity = (buf->length + length) * 2 + 32;
		char *data = arena_alloc(buf->arena, capacity);

		if (buf->data)
			memcpy(data, buf->data, buf->length);
		buf->data = data;
		buf->capacity = capacity;
	}
	buf->length += length;
	buf->data[buf->length] = '\0';
	return buf->data + buf->length - length;
}

void buf_add(struct buf *buf, const void *data, size_t length)
{
	if (length)
		memcpy(buf_reserve(buf, length), data, length);
}

void buf_puts(struct buf *buf, const char *text)
{
	buf_add(buf, text, strlen(text));
}

void buf_putc(struct buf *buf, char c)
{
	buf_add(buf, &c, 1);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	va_list args;
	int length;

	va_start(args, format);
	length = vsnprintf(NULL, 0, format, args);
	va_end(args);
	if (length <= 0)
		return;
	va_start(args, format);
	vsnprintf(buf_reserve(buf, (size_t)length), (size_t)length + 1, format, args);
	va_end(args);
}

char *buf_str(struct buf *buf)
{
	buf_reserve(buf, 0);
	return buf->data;
}
