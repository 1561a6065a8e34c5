/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The renderers. They read only the result.
 */
#ifndef PERFVET_REPORT_REPORT_H
#define PERFVET_REPORT_REPORT_H

#include <stdio.h>

#include "base/str.h"
#include "finding/result.h"

#define REPORT_RESULT_FILE "result.json"
#define REPORT_MAIL_FOLDER "mail"

struct report_options {
	bool verbose; /* list existing findings, and all that was checked */
	const char *url; /* where the HTML report will be, for patchwork; may be NULL */
	unsigned int patch; /* the one patch that the result was narrowed to, or 0 */
	bool keep_result; /* result.json is an input that says more than this result */
	bool colour; /* report_render() decides, for text on a terminal */
};

/* Fails, naming the formats, if @format is none of them. */
bool report_check_format(const char *format, struct error *err);
/* Only "text", which is for the user's own terminal, shows local paths. */
bool report_render(FILE *out, const char *format, const struct result *result,
		   const struct report_options *options, struct error *err);
/* On standard error, for whoever sends a mail or takes a patch: what is unchecked, and the notes. */
void report_tell_troubles(const struct result *result);
/* The name that a format has in an --out folder; NULL past the last. */
const char *report_file_at(size_t index);
/* Every format, as files in @dir, which out_folder_clear() has made ready. */
bool report_write_all(const char *dir, const struct result *result,
		      const struct report_options *options, struct error *err);

/* On a terminal, unless NO_COLOR is set. */
bool report_wants_colour(FILE *out);
/* Adds @value in ASCII, so that it holds no control for a terminal, and drops the reference. */
void report_put_json(struct buf *out, json_t *value);

#endif
