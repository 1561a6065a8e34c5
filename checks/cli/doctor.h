/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Whether this machine can run a check. Being on PATH proves little, as pahole, spatch
 * and sparse all exit 0 when they did nothing, so each tool is tried on a planted fault.
 */
#ifndef PERFVET_CLI_DOCTOR_H
#define PERFVET_CLI_DOCTOR_H

#include "cache/cache.h"
#include "finding/result.h"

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
	bool needs_setup; /* the kernel refuses a tool, which "perfvet setup" may replace */
};

/*
 * The compilers and emulators of @targets, as --target names them, are needed too. So is that
 * kbuild takes the tools, in @kernel or, if that is NULL, in the checkout that we are in.
 */
bool doctor_examine(struct arena *arena, const char *kernel, const struct strv *targets,
		    struct diagnoses *diagnoses, struct error *err);
/* That last part alone, which runs kbuild as a check does. What fails is listed as unchecked. */
struct result *doctor_try_kernel(struct arena *arena, struct cache *cache, const char *kernel,
				 const struct strv *targets, struct error *err);

#endif
