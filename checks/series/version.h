/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which postings are versions of one series, and in what order. A version hides the older ones,
 * so in doubt two postings are two series. For series/ alone.
 */
#ifndef PERFVET_SERIES_VERSION_H
#define PERFVET_SERIES_VERSION_H

#include "series/posting.h"

/* Afterwards posting_series() is the same for all versions of a series. */
void postings_join(const struct postings *postings);
struct posting *posting_series(struct posting *posting);

/* Whether the tags of @new say that it comes after @old. */
bool tags_advance(const struct subject_tags *old, const struct subject_tags *new);
/* Whether the thread or the dates do. */
bool posting_follows(const struct posting *new, const struct posting *old);
bool posting_is_newer(const struct posting *new, const struct posting *old);

/* The first with that title, or NULL. */
struct mail *mails_titled(const struct mails *mails, const char *title);

#endif
