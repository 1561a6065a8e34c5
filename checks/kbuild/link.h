/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Whole kernels. One that was built is kept by its patch and config, so that
 * asking for it again runs no make.
 */
#ifndef PERFVET_KBUILD_LINK_H
#define PERFVET_KBUILD_LINK_H

#include "kbuild/kbuild.h"

struct linked {
	const char *vmlinux, *config;
	const char *image; /* vmlinux itself where the architecture has no other */
	const char *log;
	struct strv objects; /* what went into it, as "kernel/events/core.o" */
};

/*
 * The files stay locked until @arena is freed: to ask for the same kernel before then is to wait
 * for ever.
 */
bool link_kernel(struct arena *arena, struct kbuild *kbuild, struct linked *linked,
		 struct error *err);

#endif
