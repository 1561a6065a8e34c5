/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel's own reports among console lines: WARN, oops, panic, lockdep, KASAN
 * and their like.
 */
#ifndef PERFVET_STAGES_BOOT_SPLAT_H
#define PERFVET_STAGES_BOOT_SPLAT_H

#include "base/vec.h"

struct splat {
	const char *headline;
	const char *kind; /* the same on every boot: no address, number or task */
	const char *function; /* where it happened; may be NULL */
	const char *file; /* may be NULL */
	unsigned int line;
	const char *text;
};

/* @line has no time stamp. */
bool splat_starts(const char *line);
/* Reads the report that starts with the first of @count lines. Returns how many it has. */
size_t splat_read(struct arena *arena, const char *const *lines, size_t count, struct splat *splat);

#endif
