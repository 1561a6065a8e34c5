/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The report for a terminal or a log: "file:line:" lines that editors jump to,
 * then the evidence, and last the verdict.
 */
#ifndef PERFVET_REPORT_TEXT_H
#define PERFVET_REPORT_TEXT_H

#include "report/formats.h"

#define TEXT_WIDTH 100

struct text {
	struct buf *out;
	const struct view *view;
	const struct report_options *options;
};

enum ink { INK_BOLD, INK_RED, INK_YELLOW, INK_GREEN, INK_CYAN };

/* @words made printable, and coloured if that is wanted. */
const char *text_paint(const struct text *text, enum ink ink, const char *words);
/* A blank line, unless nothing came before, and a title. */
void text_heading(const struct text *text, const char *title);
/* Briefly: without source, evidence or cure. */
void text_item(const struct text *text, const struct item *item, bool briefly);
/* Contracts, changed structs, PMUs and boot scenarios. */
void text_evidence(const struct text *text);

#endif
