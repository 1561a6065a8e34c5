// SPDX-License-Identifier: GPL-2.0-only
#include "base/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/str.h"

#define TICK_SECONDS 20

static bool is_quiet, tick_shown;
static time_t started, last_line;

void progress_set_quiet(bool quiet)
{
	is_quiet = quiet;
	started = last_line = time(NULL);
}

void progress_clear(void)
{
	if (tick_shown)
		fputs("\r\033[K", stderr);
	tick_shown = false;
}

static PRINTF_LIKE(2, 0) void show(bool in_place, const char *format, va_list args)
{
	SCRATCH(scratch);
	const char *text = str_printable(scratch, arena_vprintf(scratch, format, args));
	long seconds;

	last_line = time(NULL);
	if (!started)
		started = last_line;
	seconds = (long)(last_line - started);
	progress_clear();
	fprintf(stderr, in_place ? "[%2ld:%02ld] %.70s" : "[%2ld:%02ld] %s\n", seconds / 60,
		seconds % 60, text);
	tick_shown = in_place;
}

void progress(const char *format, ...)
{
	va_list args;

	if (is_quiet)
		return;
	va_start(args, format);
	show(false, format, args);
	va_end(args);
}

void progress_tick(const char *format, ...)
{
	bool terminal = isatty(STDERR_FILENO);
	va_list args;

	if (is_quiet || (!terminal && time(NULL) - last_line < TICK_SECONDS))
		return;
	va_start(args, format);
	show(terminal, format, args);
	va_end(args);
}
