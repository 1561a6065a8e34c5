/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What "git mailinfo" does not tell of a message: its recipients, its place in a thread, and its
 * MIME parts one by one. Nothing is decoded here.
 */
#ifndef PERFVET_SERIES_MAIL_HEADER_H
#define PERFVET_SERIES_MAIL_HEADER_H

#include "series/mail.h"

/* The headers that @text starts with, and the blank line. */
char *header_block(struct arena *arena, const char *text);
/* Unfolded; several of that @name are joined by commas. "" if there is none. */
char *header_value(struct arena *arena, const char *text, const char *name);
/* The @parameter of the header @name, such as Content-Type's boundary; or NULL. */
char *header_parameter(struct arena *arena, const char *text, const char *name,
		       const char *parameter);
/* Sets the envelope, .from, .reply_to, .parent_id and .sent from the headers of its text. */
void header_read(struct arena *arena, struct mail *mail);

/* The parts of a multipart message that hold no others, each with its headers. */
struct strv mime_parts(struct arena *arena, const char *text);

#endif
