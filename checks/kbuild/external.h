/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Modules that are built outside the tree, with "make M=", for a kernel of link_kernel(). They are
 * kept by that kernel and their files, so that asking again runs no make.
 */
#ifndef PERFVET_KBUILD_EXTERNAL_H
#define PERFVET_KBUILD_EXTERNAL_H

#include "kbuild/kbuild.h"

struct external_module {
	const char *name; /* without ".ko" */
	const char *data;
	size_t size;
};

struct external_modules {
	struct map files; /* a path in their folder -> its text; "Kbuild" is one */
	VEC(struct external_module) list;
	struct digest id;
};

/* Fills in .id, and the .data of each. *@refused, unless NULL, is set if the code is at fault. */
bool external_build(struct arena *arena, struct kbuild *kbuild, struct external_modules *modules,
		    bool *refused, struct error *err);
/* Makes the paths of their sources in @text relative to their folder. */
char *external_relative(struct arena *arena, const char *text);

#endif
