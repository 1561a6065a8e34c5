/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What "perfvet compare" prints.
 */
#ifndef PERFVET_REPORT_COMPARISON_H
#define PERFVET_REPORT_COMPARISON_H

#include "finding/compare.h"
#include "report/report.h"

void comparison_text(struct buf *out, const struct comparison *comparison,
		     const struct result *newer, const struct report_options *options);
void comparison_json(struct buf *out, const struct comparison *comparison,
		     const struct result *newer);

#endif
