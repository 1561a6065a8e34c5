/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One renderer for each --format. Each takes text from a patch for what it is, and
 * lets none of it become markup, a mail header or a terminal escape.
 */
#ifndef PERFVET_REPORT_FORMATS_H
#define PERFVET_REPORT_FORMATS_H

#include "report/view.h"

typedef void renderer(struct buf *out, const struct report_view *view);

renderer text_render, brief_render, mail_render, html_render, sarif_render, junit_render,
	patchwork_render;

/* For other formats too. A heading follows a blank line. @briefly: no source, evidence or fix. */
void text_heading(struct buf *out, const struct report_view *view, const char *title);
void text_item(struct buf *out, const struct report_view *view, const struct report_item *item,
	       bool briefly);

/* The mails one by one, by file name: git send-email takes a file for one mail. */
struct map mail_messages(const struct report_view *view);

#endif
