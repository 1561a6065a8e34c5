/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parts of the HTML report: one page that loads nothing and runs no script.
 */
#ifndef PERFVET_REPORT_HTML_H
#define PERFVET_REPORT_HTML_H

#include "report/formats.h"
#include "report/markup.h"

/* Struct pictures, contracts, boot scenarios, PMUs and coverage. */
void html_evidence(struct buf *out, const struct view *view);

#endif
