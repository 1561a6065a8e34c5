/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A file of patches, taken apart into messages by "git mailsplit" and "git mailinfo".
 */
#ifndef PERFVET_SERIES_MAIL_H
#define PERFVET_SERIES_MAIL_H

#include <time.h>

#include "series/series.h"

/* A version is VERSION_UNIT times its major number, plus its minor one. */
#define VERSION_UNIT 1000u

/* What the brackets of a subject say. */
struct subject_tags {
	const char *title; /* without them */
	unsigned int version; /* "v5"; 0 if there is none */
	unsigned int point; /* "v5.1", which may also be a kernel's release; likewise */
	unsigned int branch; /* "6.6.y": the stable kernel that it is a backport to; likewise */
	unsigned int index, total; /* "2/5"; a total of 0 if there is no number */
	bool odd_number; /* "2.5/3", "1/N" */
	bool tagged; /* it claims to be a patch: it has PATCH or a version */
	bool reply, rfc, resend;
};

struct mails {
	struct mail **at;
	size_t n, cap;
};

/* A message; a plain diff is one too. */
struct mail {
	const char *text; /* as it came; after mail_decode(), the log message and the diff */
	size_t size;
	int strip;
	bool has_headers;
	bool named_patch; /* its file is listed or named as one */

	struct patch patch; /* with no .diff_size if it has no diff */
	const char *refusal; /* why its diff may not be read, or NULL */
	struct mails attached; /* if it has several patches: all of them */
	struct asides extras; /* its other attachments */
	struct subject_tags subject;
	struct subject_tags inner; /* of a whole patch in its body; else .title is NULL */
	const char *from, *reply_to; /* addresses without a name; may be NULL */
	const char *parent_id; /* may be NULL */
	time_t sent; /* 0 if unknown */
	const char *base_commit;
	bool has_prerequisites, has_scissors;

	/* Set by series/thread.h. */
	struct mail *parent;
	const char *thread; /* the id of its first message; NULL if it stands alone */
	struct posting *posting;
	const char *set_aside; /* why; NULL for a patch that is taken */
	bool accounted; /* a series has listed it */
};

struct subject_tags subject_parse(struct arena *arena, const char *text);
/* "v2", "v5.1" */
const char *version_name(struct arena *arena, unsigned int version);

/*
 * Adds the messages in the file @path ("-": standard input), and its size to @bytes. Messages and
 * errors call it @name.
 */
bool mail_read(struct arena *arena, const char *path, const char *name, struct mails *mails,
	       size_t *bytes, struct error *err);
bool mail_decode(struct arena *arena, const struct mails *mails, size_t *bytes, struct error *err);
bool mail_is_cover(const struct mail *mail);

static inline bool mail_has_patch(const struct mail *mail)
{
	return mail->patch.diff_size || mail->refusal;
}

/* Its subject as it was sent, else its title. */
static inline const char *mail_name(const struct mail *mail)
{
	return mail->patch.mail_subject ? mail->patch.mail_subject : mail->subject.title;
}

#endif
