// SPDX-License-Identifier: GPL-2.0-only
#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *errno_text(void)
{
	if (errno == ENOSPC)
		return "No space left on device; free some, or run 'perfvet cache clean'";
	return strerror(errno);
}

void error_compose(struct error *err, enum error_tail tail, const char *format, ...)
{
	struct error composed; /* the arguments may point into @err */
	const char *cause;
	va_list args;
	size_t length;

	if (!err)
		return;
	cause = tail == TAIL_ERRNO ? errno_text() : tail == TAIL_OLD_TEXT ? err->text : "";
	va_start(args, format);
	vsnprintf(composed.text, sizeof(composed.text), format, args);
	va_end(args);
	length = strlen(composed.text);
	if (*cause)
		snprintf(composed.text + length, sizeof(composed.text) - length, ": %.*s",
			 (int)sizeof(composed.text) - 3, cause);
	*err = composed;
}
