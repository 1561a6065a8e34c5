/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Signs, in the text around a diff, that less of it was read than its author meant.
 */
#ifndef PERFVET_SERIES_DAMAGE_H
#define PERFVET_SERIES_DAMAGE_H

#include "series/series.h"

/* For a @text in which no diff was found: the likely cause and its fix, or NULL. */
const char *damage_explain(const char *text);
/* Whether such a @text has a diff of its own, which was indented or coloured. */
bool damage_shows_diff(const char *text);
/*
 * For a @patch that was read from @text. Sets its .damage for a fault of its author's. Returns
 * what @text tells of a change that is not in the diff, or NULL.
 */
const char *damage_find(struct arena *arena, const char *text, struct patch *patch);
/* Whether it has git's shortlog or an interdiff, as a cover letter does. */
bool text_is_cover_letter(const char *text);

#endif
