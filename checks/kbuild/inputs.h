/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a compilation reads, and one digest of it all, by which its result is cached.
 */
#ifndef PERFVET_KBUILD_INPUTS_H
#define PERFVET_KBUILD_INPUTS_H

#include "kbuild/compile_cmd.h"

struct inputs {
	struct strv command; /* the compiler, its flags and the source */

	bool known; /* false if the preprocessor failed */
	/* Relative to the kernel root; generated files start with "./". Valid until make runs. */
	const struct strv *files;
	struct digest digest; /* of the command, the files and the options that they mention */
};

/* Runs the preprocessor, in parallel, only for the commands whose files have changed. */
bool inputs_resolve(struct kbuild *kbuild, struct inputs *inputs, size_t count, const char *input,
		    struct error *err);
/* The request for a file of the tree. */
struct inputs inputs_for(struct arena *arena, const struct kbuild *kbuild,
			 const struct compile_cmd *cmd);

#endif
