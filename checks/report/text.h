/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Shared by the two files of the text report.
 */
#ifndef PERFVET_REPORT_TEXT_H
#define PERFVET_REPORT_TEXT_H

#include "report/formats.h"

#define TEXT_WIDTH 100

enum ink { INK_BOLD, INK_RED, INK_YELLOW, INK_GREEN, INK_CYAN };

/* @words made printable, and coloured if that is wanted. */
const char *text_paint(const struct report_view *view, enum ink ink, const char *words);
/* The contracts, the structs that changed, the PMUs and the boot scenarios. */
void text_tables(struct buf *out, const struct report_view *view);

#endif
