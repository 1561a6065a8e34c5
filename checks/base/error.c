// SPDX-License-Identifier: GPL-2.0-only
#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Formats into a copy first, since the arguments may point into @err. */
static PRINTF_LIKE(3, 0) void compose(struct error *err, const char *cause, const char *format,
				      va_list args)
{
	struct error composed;
	size_t length;

	vsnprintf(composed.text, sizeof(composed.text), format, args);
	length = strlen(composed.text);
	if (*cause)
		snprintf(composed.text + length, sizeof(composed.text) - length, ": %s", cause);
	*err = composed;
}

void error_format(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	compose(err, "", format, args);
	va_end(args);
}

void error_format_errno(struct error *err, const char *format, ...)
{
	const char *cause =
		errno == ENOSPC ?
			"No space left on device; free some, or run 'perfvet cache clean'" :
			strerror(errno);
	va_list args;

	va_start(args, format);
	compose(err, cause, format, args);
	va_end(args);
}

void error_format_prefix(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	compose(err, err->text, format, args);
	va_end(args);
}
