/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How a breach of a statement about cachelines is told.
 */
#ifndef PERFVET_STAGES_LAYOUT_WORDING_H
#define PERFVET_STAGES_LAYOUT_WORDING_H

#include "stages/layout/claim.h"

/* One line: what happens, and at how many of the possible starts. */
const char *wording_breach(struct arena *arena, const struct statement *statement,
			   const struct type *type, const struct breach *breach, uint64_t line);
/* Lines: the starts that break it, and where each member lies at the first of them. */
const char *wording_evidence(struct arena *arena, const struct claim *claim,
			     const struct breach *breach, uint64_t line);

#endif
