/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One renderer for each --format. Each takes text from a patch for what it is, and
 * lets none of it become markup, a mail header or a terminal escape.
 */
#ifndef PERFVET_REPORT_FORMATS_H
#define PERFVET_REPORT_FORMATS_H

#include "report/report.h"
#include "report/view.h"

typedef void renderer(struct buf *out, const struct view *view,
		      const struct report_options *options);

renderer text_render, brief_render, mail_render, html_render, sarif_render, junit_render,
	patchwork_render;

/* The mails one by one, by file name: git send-email takes a file for one mail. */
struct map mail_messages(const struct view *view);

#endif
