/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Errors are values. A function that can fail takes a struct error last, and returns false or
 * NULL after filling it in. The text names the file, the cause and the fix. The macros here, and
 * so every function of base/, take NULL from a caller that has no use for the text.
 */
#ifndef PERFVET_BASE_ERROR_H
#define PERFVET_BASE_ERROR_H

#include <stdbool.h>

#include "base/arena.h"

struct error {
	char text[2048];
};

/* What follows the formatted text, after ": ". */
enum error_tail { TAIL_NONE, TAIL_ERRNO, TAIL_OLD_TEXT };

void error_compose(struct error *err, enum error_tail tail, const char *format, ...)
	PRINTF_LIKE(3, 4);
#define error_format(err, ...) error_compose(err, TAIL_NONE, __VA_ARGS__)

static inline bool error_failed(void)
{
	return false;
}

/* Each is false, for "return error_set(...)". */
#define error_set(err, ...) (error_format(err, __VA_ARGS__), error_failed())
/* Appends ": " and the text of errno. */
#define error_errno(err, ...) (error_compose(err, TAIL_ERRNO, __VA_ARGS__), error_failed())
/* Puts context and ": " before an error that is already set. */
#define error_prefix(err, ...) (error_compose(err, TAIL_OLD_TEXT, __VA_ARGS__), error_failed())

/* The same three, for a function that returns a pointer. */
#define error_null(err, ...) (error_format(err, __VA_ARGS__), NULL)
#define error_errno_null(err, ...) (error_compose(err, TAIL_ERRNO, __VA_ARGS__), NULL)
#define error_prefix_null(err, ...) (error_compose(err, TAIL_OLD_TEXT, __VA_ARGS__), NULL)

#endif
