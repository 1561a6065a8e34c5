/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Whether this machine can run a check. Being on PATH proves little, as pahole, spatch
 * and sparse all exit 0 when they did nothing, so each tool is tried on a planted fault.
 */
#ifndef PERFVET_DOCTOR_DOCTOR_H
#define PERFVET_DOCTOR_DOCTOR_H

#include "base/error.h"
#include "base/vec.h"

enum health { HEALTH_OK, HEALTH_MISSING, HEALTH_BROKEN };

struct diagnosis {
	const char *name;
	const char *package; /* Debian's; NULL if no package would help */
	const char *needed_for; /* NULL if every full check needs it */
	enum health health;
	const char *detail; /* what it did, or what went wrong */
};

struct diagnoses {
	VEC(struct diagnosis) list;
};

/* The compilers and emulators of @targets, as --target names them, are needed too. */
bool doctor_examine(struct arena *arena, const struct strv *targets, struct diagnoses *diagnoses,
		    struct error *err);

#endif
