/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sorts messages into postings: the mails that were sent together, with one version and one
 * length. For series/ alone.
 */
#ifndef PERFVET_SERIES_POSTING_H
#define PERFVET_SERIES_POSTING_H

#include "series/mail.h"

struct posting {
	struct subject_tags
		tags; /* of its first mail, and what that inherits from a cover letter */
	struct mail *first, *cover; /* .cover may be NULL */
	struct mails patches; /* in the order of the input */
	struct posting *same; /* leads to the one that stands for all versions of its series */
};

struct postings {
	struct posting **at;
	size_t n, cap;
};

/* Gives each mail a .posting, or else a reason in .set_aside. The postings are in input order. */
struct postings postings_find(struct arena *arena, const struct mails *mails);
/* The patch with that number, or NULL. */
struct mail *posting_patch(const struct posting *posting, unsigned int index);

/* Whether @mail answers @ancestor, directly or through others. */
bool mail_descends(const struct mail *mail, const struct mail *ancestor);
bool mail_same_thread(const struct mail *left, const struct mail *right);
/* True if neither has a sender. */
bool mail_same_sender(const struct mail *left, const struct mail *right);
/* Whether @mail changes a file that it finds as @below leaves it. */
bool mail_builds_on(const struct mail *mail, const struct mail *below);
/* True if one has no diff. */
bool mail_shares_file(const struct mail *left, const struct mail *right);
bool tags_same_version(const struct subject_tags *left, const struct subject_tags *right);

#endif
