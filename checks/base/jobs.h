/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How much may run at once: -j, else make's jobserver, else one job a CPU.
 */
#ifndef PERFVET_BASE_JOBS_H
#define PERFVET_BASE_JOBS_H

#include "base/vec.h"

/* Overrides the jobserver and the CPU count. */
void jobs_set(unsigned int count);
unsigned int jobs_limit(void);

/* The first job needs no token. Taking one never blocks. */
bool jobs_take_token(void);
void jobs_return_token(void);

/* The value of MAKEFLAGS that gives a make of ours the same limit, and nothing else. */
const char *jobs_makeflags(struct arena *arena);
/* What that make must be given: inherited descriptors, or the path of a FIFO (else NULL). */
bool jobs_uses_fd(int fd);
const char *jobs_fifo(void);

#endif
