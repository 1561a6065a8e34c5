// SPDX-License-Identifier: GPL-2.0-only
/*
 * TAP goes out through the kernel's log, not the terminal. Its lines then stay
 * whole, and in order with the warnings that a scenario provokes.
 */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "guest.h"

static int log_fd = STDOUT_FILENO;
static char current_step[128];

void tap_open(void)
{
	log_fd = (int)must(open("/dev/kmsg", O_WRONLY | O_CLOEXEC), "open /dev/kmsg");
}

void tap_line(const char *format, ...)
{
	char text[512], line[sizeof(text) + 32];
	va_list args;
	int length;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	length = snprintf(line, sizeof(line), "<5>" GUEST_PREFIX "%s\n", text);
	/* Not dprintf(), which gives up on a file that refuses to seek. */
	if (write(log_fd, line, (size_t)length) != length)
		_exit(EXIT_FAILURE);
}

void step(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(current_step, sizeof(current_step), format, args);
	va_end(args);
}

void fail(const char *format, ...)
{
	char text[384];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	note("failed: %s%s%s", current_step, *current_step ? ": " : "", text);
	exit(EXIT_FAILURE);
}

long must(long result, const char *what)
{
	require(result >= 0, "%s: %s", what, strerror(errno));
	return result;
}

void require_errno(long result, int wanted, const char *what)
{
	require(result == -wanted, "%s gave %s, not %s", what,
		result < 0 ? strerrorname_np((int)-result) : "success", strerrorname_np(wanted));
}
