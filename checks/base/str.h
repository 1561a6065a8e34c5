/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Strings: tests, splitting, a builder, and making foreign text safe to show.
 */
#ifndef PERFVET_BASE_STR_H
#define PERFVET_BASE_STR_H

#include <stdint.h>

#include "base/vec.h"

/* NULL equals only NULL. */
bool str_eq(const char *left, const char *right);
bool str_starts(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);
/* Whether @test(@text, item) holds for some item of @list, which ends with NULL. */
bool str_any(bool (*test)(const char *, const char *), const char *text, const char *const *list);
#define str_is_any(text, ...) str_any(str_eq, text, (const char *const[]){ __VA_ARGS__, NULL })
#define str_starts_any(text, ...) \
	str_any(str_starts, text, (const char *const[]){ __VA_ARGS__, NULL })
#define str_ends_any(text, ...) str_any(str_ends, text, (const char *const[]){ __VA_ARGS__, NULL })
/* What follows @prefix in @text, or NULL if it does not start so. */
const char *str_after(const char *text, const char *prefix);
/* A whole decimal or 0x number, with nothing around it. */
bool str_to_u64(const char *text, uint64_t *value);

/* @text without a leading UTF-8 byte-order mark. */
const char *str_skip_bom(const char *text);
char *str_trim(struct arena *arena, const char *text);
/* The non-empty fields between any of the characters in @separators. */
struct strv str_split(struct arena *arena, const char *text, const char *separators);
/* Every line, empty ones too, without its LF or CRLF. */
struct strv str_lines(struct arena *arena, const char *text);
/* The last @count lines of a log. */
const char *str_tail(const char *text, size_t count);

/* Replaces each byte that is not part of valid UTF-8 with U+FFFD. */
char *str_utf8(struct arena *arena, const char *text);
/* Valid UTF-8 on one line: control (but tab) and direction characters are spelled out. */
char *str_printable(struct arena *arena, const char *text);
/* One word that a POSIX shell reads back as @text, for commands that we print. */
const char *str_shell_quote(struct arena *arena, const char *text);

/* Start one as: struct buf buf = { .arena = arena }; */
struct buf {
	struct arena *arena;
	char *data;
	size_t length, capacity;
};

void buf_add(struct buf *buf, const void *data, size_t length);
void buf_puts(struct buf *buf, const char *text);
void buf_putc(struct buf *buf, char c);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
/* Never NULL, and NUL-terminated. */
char *buf_str(struct buf *buf);

#endif
