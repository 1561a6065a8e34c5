/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel's own modpost on a few objects, in place of a whole kernel.
 */
#ifndef PERFVET_KBUILD_MODPOST_H
#define PERFVET_KBUILD_MODPOST_H

#include "kbuild/diagnostic.h"
#include "kbuild/kbuild.h"

struct modpost_job {
	const char *module; /* its name; NULL for code that is built in */
	struct strv objects; /* files, in one folder or several */
	const char *symvers; /* what other code exports, in the form of Module.symvers */

	/* One of these is set afterwards. A symbol that .symvers lacks draws no message. */
	const char *trouble; /* why there is no answer */
	struct diagnostics said; /* without a place, or the offsets that move with other code */
};

/* Whether the base has one. */
bool modpost_exists(const struct kbuild *kbuild);
/* For a prepared tree. */
bool modpost_run(struct arena *arena, struct kbuild *kbuild, struct modpost_job *job,
		 struct error *err);

#endif
