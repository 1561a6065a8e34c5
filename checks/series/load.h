/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The readers behind series_load(); for series/ alone.
 */
#ifndef PERFVET_SERIES_LOAD_H
#define PERFVET_SERIES_LOAD_H

#include "series/mail.h"

struct folder {
	struct mails mails; /* decoded */
	bool listed; /* in the order of a "series" file, so none is to be moved or dropped */
	bool lone; /* no folder, but a file with one message */
	const struct manifest *manifest;
};

bool folder_read(struct arena *arena, struct series *series, const char *dir, struct folder *folder,
		 struct error *err);
/* Every line of a "series" or "manifest" file, trimmed and without its comment. */
struct strv list_lines(struct arena *arena, const char *text);
/* @path is where @text was read from. */
struct manifest *manifest_parse(struct arena *arena, const char *path, const char *text,
				struct error *err);

/* Adds the commits of @spec, or of the branch if that is NULL, and sets the base. */
bool range_load(struct arena *arena, struct series *series, const char *spec, const char *repo,
		struct error *err);
/* The parent of the commit of HEAD's history that @patch was made from, or NULL. */
const char *range_find_parent(struct arena *arena, const char *repo, const struct patch *patch);

/* Numbers @patch and appends it, within the limits. */
bool series_add(struct arena *arena, struct series *series, const struct patch *patch,
		struct error *err);
bool series_check_count(const struct series *series, size_t more, struct error *err);
void series_set_aside(struct arena *arena, struct series *series, const char *what,
		      const char *why);
void series_note(struct arena *arena, struct series *series, const char *format, ...)
	PRINTF_LIKE(3, 4);

#endif
