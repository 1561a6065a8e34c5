/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The renderers. They read only the result.
 */
#ifndef PERFVET_REPORT_REPORT_H
#define PERFVET_REPORT_REPORT_H

#include <stdio.h>

#include "finding/result.h"

struct report_options {
	bool verbose; /* list existing findings, and all that was checked */
};

/* Fails, naming the formats, if @format is none of them. */
bool report_check_format(const char *format, struct error *err);
bool report_render(FILE *out, const char *format, const struct result *result,
		   const struct report_options *options, struct error *err);
/* Every format, as files in @dir. */
bool report_write_all(const char *dir, const struct result *result,
		      const struct report_options *options, struct error *err);

#endif
