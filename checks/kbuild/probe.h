/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Probes: a few lines of C compiled with kbuild's own flags, so that a type's
 * layout is known without building a kernel.
 */
#ifndef PERFVET_KBUILD_PROBE_H
#define PERFVET_KBUILD_PROBE_H

#include "kbuild/kbuild.h"

struct probe {
	/* The C text. The kernel root is on the include path: #include "kernel/events/core.c". */
	const char *text;
	/* Use the flags of this C file; NULL for those of the core kernel. */
	const char *like;

	bool left_out; /* the config does not build .like, so nothing was compiled */
	const char *object; /* ELF with full DWARF, unused types included; NULL if it failed */
	struct digest digest; /* the same for the same inputs */
	const char *log; /* what the compiler said */
};

/* Cached by content. False if it could not even be tried. The object lasts as long as @arena. */
bool probe_compile(struct arena *arena, struct kbuild *kbuild, struct probe *probe,
		   struct error *err);

#endif
