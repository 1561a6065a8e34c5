/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the hunk that a review should quote for a finding.
 */
#ifndef PERFVET_SERIES_QUOTE_H
#define PERFVET_SERIES_QUOTE_H

#include "finding/change.h"
#include "finding/finding.h"
#include "series/series.h"

/* Sets .hunk and .hunk_line, if the finding has a line in a file that @patch, with @changes, edits. */
void quote_hunk(struct arena *arena, const struct patch *patch, const struct changes *changes,
		struct finding *finding);

#endif
