/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What perfvet is doing, on standard error. The report alone goes to stdout.
 */
#ifndef PERFVET_BASE_PROGRESS_H
#define PERFVET_BASE_PROGRESS_H

#include <stdbool.h>

#include "base/arena.h"

void progress_set_quiet(bool quiet);
/* For a second process: from now on it tells only of findings. */
void progress_set_aside(void);

enum progress_kind { PROGRESS_LINE, PROGRESS_TICK, PROGRESS_FINDING };

void progress_show(enum progress_kind kind, const char *format, ...) PRINTF_LIKE(2, 3);

/* One line, with the time since the start. Control characters are spelled out. */
#define progress(...) progress_show(PROGRESS_LINE, __VA_ARGS__)
#define progress_finding(...) progress_show(PROGRESS_FINDING, __VA_ARGS__)
/* For a loop: redrawn in place on a terminal, and printed every 20 s elsewhere. */
#define progress_tick(...) progress_show(PROGRESS_TICK, __VA_ARGS__)
/* Erases a tick that is still on the terminal. */
void progress_clear(void);

#endif
