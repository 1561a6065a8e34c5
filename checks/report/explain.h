/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The rule table in words: for "perfvet explain", SARIF's help and docs/rules.md.
 */
#ifndef PERFVET_REPORT_EXPLAIN_H
#define PERFVET_REPORT_EXPLAIN_H

#include "base/str.h"
#include "finding/rule.h"

void explain_text(struct buf *out, const struct rule *rule);
void explain_markdown(struct buf *out, const struct rule *rule);
/* Every rule: a line each, or the whole of docs/rules.md. */
void explain_all_text(struct buf *out);
void explain_all_markdown(struct buf *out);

#endif
