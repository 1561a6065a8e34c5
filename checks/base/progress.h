/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What perfvet is doing, on standard error. The report alone goes to stdout.
 */
#ifndef PERFVET_BASE_PROGRESS_H
#define PERFVET_BASE_PROGRESS_H

#include <stdbool.h>

#include "base/arena.h"

void progress_set_quiet(bool quiet);
/* One line, with the time since the start. Control characters are spelled out. */
void progress(const char *format, ...) PRINTF_LIKE(1, 2);
/* For a loop: redrawn in place on a terminal, and printed every 20 s elsewhere. */
void progress_tick(const char *format, ...) PRINTF_LIKE(1, 2);
/* Erases a tick that is still on the terminal. */
void progress_clear(void);

#endif
