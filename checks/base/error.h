/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Errors are values. A function that can fail takes a struct error last, and
 * returns false or NULL after filling it in. The text names the file, the cause
 * and the cure.
 */
#ifndef PERFVET_BASE_ERROR_H
#define PERFVET_BASE_ERROR_H

#include <stdbool.h>

#include "base/arena.h"

struct error {
	char text[2048];
};

void error_format(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
void error_format_errno(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
void error_format_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool error_failed(void)
{
	return false;
}

/* Each is false, for "return error_set(...)". */
#define error_set(err, ...) (error_format(err, __VA_ARGS__), error_failed())
/* Appends ": " and the text of errno. */
#define error_errno(err, ...) (error_format_errno(err, __VA_ARGS__), error_failed())
/* Puts context and ": " before an error that is already set. */
#define error_prefix(err, ...) (error_format_prefix(err, __VA_ARGS__), error_failed())

#endif
