/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Probes: a few lines of C compiled with kbuild's own flags, so that a type's
 * layout is known without building a kernel.
 */
#ifndef PERFVET_KBUILD_PROBE_H
#define PERFVET_KBUILD_PROBE_H

#include "base/digest.h"
#include "kbuild/target.h"

struct kbuild;

/* What a prepared object tree knows of itself. */
const struct target *kbuild_target(const struct kbuild *kbuild);
const char *kbuild_source(const struct kbuild *kbuild);
/* "6.12.122" */
const char *kbuild_release(const struct kbuild *kbuild);
/* The value of "CONFIG_SMP", such as "y"; NULL if it is not set. */
const char *kbuild_config(const struct kbuild *kbuild, const char *symbol);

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
