/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the series in a mailbox or a folder: of each the newest version, whole and in order.
 * Every other mail gets a reason in its .set_aside. For series/ alone.
 */
#ifndef PERFVET_SERIES_THREAD_H
#define PERFVET_SERIES_THREAD_H

#include "series/mail.h"

struct selection {
	struct mails patches;
	struct mails members; /* the patches of all its versions */
	const struct mail *first; /* of its oldest version */
	const struct mail *cover; /* may be NULL */
	const struct subject_tags *tags;
	const char *unclear; /* why its patches cannot be told, and the fix; or NULL */
	struct strv notes;
};

struct selections {
	struct selection *at;
	size_t n, cap;
};

struct selections thread_find_all(struct arena *arena, const struct mails *mails);
/* All of @mails as one series. Unrelated patches stack, as for "git am"; two series do not. */
struct selection thread_find_one(struct arena *arena, const struct mails *mails);

#endif
