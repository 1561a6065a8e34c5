/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The header of a reply. Whatever it takes from the patch is encoded or left out.
 */
#ifndef PERFVET_REPORT_MAIL_HEADER_H
#define PERFVET_REPORT_MAIL_HEADER_H

#include "base/str.h"
#include "finding/result.h"

/* From the mbox separator to the blank line. Without @patch, the mail answers none. */
void mail_header(struct buf *out, const struct result_patch *patch, size_t patch_count);

#endif
