// SPDX-License-Identifier: GPL-2.0-only
#include "base/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/str.h"

#define TICK_SECONDS 20

static bool is_quiet, is_aside, tick_shown;
static time_t started, last_line;

void progress_set_quiet(bool quiet)
{
	is_quiet = quiet;
	started = last_line = time(NULL);
}

void progress_set_aside(void)
{
	is_aside = true;
}

void progress_clear(void)
{
	if (tick_shown)
		fputs("\r\033[K", stderr);
	tick_shown = false;
}

void progress_show(enum progress_kind kind, const char *format, ...)
{
	SCRATCH(scratch);
	bool tick = kind == PROGRESS_TICK, in_place = tick && isatty(STDERR_FILENO);
	va_list args;
	long seconds;

	if (is_quiet || (is_aside && kind != PROGRESS_FINDING) ||
	    (tick && !in_place && time(NULL) - last_line < TICK_SECONDS))
		return;
	last_line = time(NULL);
	if (!started)
		started = last_line;
	seconds = (long)(last_line - started);
	/* The first process may have left a tick. */
	tick_shown |= is_aside && isatty(STDERR_FILENO);
	progress_clear();
	va_start(args, format);
	fprintf(stderr, in_place ? "[%2ld:%02ld] %.70s" : "[%2ld:%02ld] %s\n", seconds / 60,
		seconds % 60, str_printable(scratch, arena_vprintf(scratch, format, args)));
	va_end(args);
	tick_shown = in_place;
}
