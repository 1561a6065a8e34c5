/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Foreign text in XML, HTML and SVG.
 */
#ifndef PERFVET_REPORT_MARKUP_H
#define PERFVET_REPORT_MARKUP_H

#include "base/str.h"

/* Safe as content and in a quoted attribute. Line breaks stay; other controls are spelled out. */
const char *markup_escape(struct arena *arena, const char *text);
/* Adds @pattern with each "%s" replaced by the next argument, escaped. NULL is empty. */
void markup_add(struct buf *out, const char *pattern, ...) PRINTF_LIKE(2, 3);

#endif
