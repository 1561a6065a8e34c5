/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Turns what a console showed into findings, coverage and the "boot" section.
 */
#ifndef PERFVET_STAGES_BOOT_VERDICT_H
#define PERFVET_STAGES_BOOT_VERDICT_H

#include "finding/result.h"
#include "stages/boot/console.h"

struct jury {
	struct result *result;
	const char *target;
	bool promised;
	unsigned int timeout; /* for messages */
	size_t first_finding; /* those from here on are this stage's */
};

/* Judges every scenario that was reached. @hung: the deadline ended the boot. */
void verdict_on_console(const struct jury *jury, const struct console *console, bool hung);
/* A scenario that did not run: @kind is UNCHECKED or NOT_APPLICABLE. */
void verdict_skip(const struct jury *jury, const struct scenario *scenario, enum coverage_kind kind,
		  const char *why);
/* The same for the whole stage. */
void verdict_skip_all(const struct jury *jury, enum coverage_kind kind, const char *why);

#endif
