/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Foreign text in plain reports: made printable, then indented or wrapped.
 */
#ifndef PERFVET_REPORT_PROSE_H
#define PERFVET_REPORT_PROSE_H

#include "base/str.h"

/* Of the last line, in characters; a tab runs to the next multiple of eight. */
size_t prose_width(const char *text);
/* One line: @prefix, which is ours, then the formatted text with its controls spelled out. */
void prose_line(struct buf *out, const char *prefix, const char *format, ...) PRINTF_LIKE(3, 4);
/* Preformatted lines, each after @prefix. NULL adds nothing. */
void prose_block(struct buf *out, const char *prefix, const char *text);
/* A paragraph that starts after @first and goes on after @rest. No word is split. */
void prose_wrap(struct buf *out, const char *first, const char *rest, size_t width,
		const char *text);

#endif
