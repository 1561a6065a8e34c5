/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads the console of one boot: the guest's TAP, and the kernel's reports in
 * between. A scenario passes only by its own "ok" line, in its turn.
 */
#ifndef PERFVET_STAGES_BOOT_CONSOLE_H
#define PERFVET_STAGES_BOOT_CONSOLE_H

#include "stages/boot/plan.h"
#include "stages/boot/splat.h"

enum scenario_progress { NOT_REACHED, UNFINISHED, FAILED, PASSED };

/* A trial of the scenario "probe" that broke the errno contract. */
struct errno_violation {
	const char *pmu, *trial, *text;
};

struct scenario_outcome {
	const struct scenario *scenario;
	enum scenario_progress progress;
	const char *reason; /* the first that the guest gave for a failure; may be NULL */
	const char *remark; /* its last other comment; may be NULL */
	struct strv lines; /* the console while it ran */
	VEC(struct errno_violation) violations;
	bool splatted;
};

struct console_splat {
	struct splat splat;
	const struct scenario *during; /* NULL before the first and after the last */
};

struct console {
	struct strv lines; /* printable, and without time stamps */
	VEC(struct scenario_outcome) outcomes; /* one for each scenario that was due */
	VEC(struct console_splat) splats;
	bool started; /* the guest announced the right number of scenarios */
	bool ended; /* it got through them, and the kernel shut down */
};

/* @text may hold any bytes. Its lines come back printable, and without time stamps. */
struct strv console_lines(struct arena *arena, const char *text, size_t size);
struct console *console_read(struct arena *arena, const char *text, size_t size,
			     const struct scenarios *due);
/* Whether everything passed, with no report from the kernel. */
bool console_is_clean(const struct console *console);

#endif
