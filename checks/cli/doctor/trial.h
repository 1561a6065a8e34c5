/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A tool, a tiny input, and what the tool must say of it.
 */
#ifndef PERFVET_CLI_DOCTOR_TRIAL_H
#define PERFVET_CLI_DOCTOR_TRIAL_H

#include "cli/doctor/doctor.h"

struct trial {
	const char *name; /* of the tool, or of the library that the compiler is tried on */
	const char *package; /* NULL for the tool's own */
	const char *arguments; /* apart by spaces */
	const char *expected; /* in its output */
	const char *feat; /* "finds a hole" */
	const char *needed_for;
};

/* Writes the inputs that the trials name. */
bool trial_plant(const char *dir, struct error *err);
/* Runs @program, which may have arguments of its own, in @dir. */
struct diagnosis trial_run(struct arena *arena, const char *dir, const char *program,
			   const struct trial *trial);

#endif
