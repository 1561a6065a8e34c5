/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Providing what a kernel needs and this machine lacks: packages, a clang and a sparse.
 */
#ifndef PERFVET_CLI_DOCTOR_SETUP_H
#define PERFVET_CLI_DOCTOR_SETUP_H

#include "cache/cache.h"

/* @kernel and @targets are as --kernel and --target give them; either may be absent. */
bool setup_provide(struct arena *arena, struct cache *cache, const char *kernel,
		   const struct strv *targets, struct error *err);

#endif
