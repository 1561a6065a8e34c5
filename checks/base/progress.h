/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What perfvet is doing, on standard error. The report alone goes to stdout.
 */
#ifndef PERFVET_BASE_PROGRESS_H
#define PERFVET_BASE_PROGRESS_H

#include <stdbool.h>

#include "base/arena.h"

void progress_set_quiet(bool quiet);
void progress_show(bool tick, const char *format, ...) PRINTF_LIKE(2, 3);
/* One line, with the time since the start. Control characters are spelled out. */
#define progress(...) progress_show(false, __VA_ARGS__)
/* For a loop: redrawn in place on a terminal, and printed every 20 s elsewhere. */
#define progress_tick(...) progress_show(true, __VA_ARGS__)
/* Erases a tick that is still on the terminal. */
void progress_clear(void);

#endif
