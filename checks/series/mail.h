/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A file of patches, taken apart into messages by "git mailsplit" and "git mailinfo",
 * and the choice of the series among the messages of a thread.
 */
#ifndef PERFVET_SERIES_MAIL_H
#define PERFVET_SERIES_MAIL_H

#include "series/series.h"

/* What the brackets of a subject say. */
struct subject_tags {
	const char *title; /* without them */
	unsigned int version; /* from 1 */
	unsigned int index, total; /* "2/5"; a total of 0 if there is no number */
	bool reply, rfc, resend;
};

/* A message; a plain diff is one too. */
struct mail {
	const char *origin; /* the file */
	const char *text; /* as it came; after mail_decode(), from the end of the log message */
	size_t size;
	int strip;
	bool has_headers, in_thread;
	struct subject_tags subject;
	const char *mail_subject, *author, *message_id, *commit, *base_commit;
	bool has_prerequisites;
};

struct mails {
	VEC(struct mail) items;
};

struct subject_tags subject_parse(struct arena *arena, const char *text);

/* Adds the messages in the file @path ("-": standard input), and its size to @bytes. */
bool mail_read(struct arena *arena, const char *path, struct mails *mails, size_t *bytes,
	       struct error *err);
bool mail_decode(struct arena *arena, struct mails *mails, struct error *err);

/*
 * Reorders @mails into the newest version of the series, and drops the rest. A cover letter
 * stays, at the end. A lone patch may be "2/5" unless @whole is set.
 */
bool thread_select(struct arena *arena, const char *origin, bool whole, struct mails *mails,
		   struct strv *notes, struct error *err);
bool mail_is_cover(const struct mail *mail);
bool mail_has_diff(const struct mail *mail);

#endif
