/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Turns what a console showed into findings, coverage and the "boot" section.
 */
#ifndef PERFVET_STAGES_BOOT_EMIT_H
#define PERFVET_STAGES_BOOT_EMIT_H

#include "finding/result.h"
#include "stages/boot/console.h"

struct boot_emitter {
	struct result *result;
	const char *target;
	bool promised; /* every finding breaks a promise */
	struct strv fixes; /* so does one in these scenarios */
	unsigned int timeout; /* for messages */
	size_t first_finding; /* those from here on are this stage's */
};

/* Emits every scenario that was reached. @hung: the deadline ended the boot. */
void boot_emit_console(const struct boot_emitter *emitter, const struct console *console,
		       bool hung);
/* A scenario that did not run. */
void boot_emit_skip(const struct boot_emitter *emitter, const struct scenario *scenario,
		    enum cause cause, const char *why);
/* The same for the whole stage. */
void boot_emit_gap(const struct boot_emitter *emitter, enum cause cause, const char *why);

#endif
