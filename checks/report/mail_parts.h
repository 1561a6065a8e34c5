/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parts of a reply to the list; for report/ alone.
 */
#ifndef PERFVET_REPORT_MAIL_PARTS_H
#define PERFVET_REPORT_MAIL_PARTS_H

#include "report/view.h"

#define MAIL_WIDTH 72

/* From the mbox separator to the blank line. Without @patch, the mail answers none. */
void reply_header(struct buf *out, const struct result_patch *patch, size_t patch_count);
/* What ran, on what, and how the recipient runs it again. @part is of one patch of @view. */
void reply_footer(struct buf *body, const struct report_view *view, const struct report_view *part);
void reply_paragraph(struct buf *body, const char *text);

#endif
