/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The guest's /init: the sources of guest/, compiled statically for the target
 * when they are first needed.
 */
#ifndef PERFVET_STAGES_BOOT_GUEST_INIT_H
#define PERFVET_STAGES_BOOT_GUEST_INIT_H

#include "base/str.h"
#include "cache/cache.h"
#include "kbuild/target.h"

/* Names the program by its sources and compiler, without building it. */
bool guest_init_id(const struct arch *arch, struct digest *id, struct error *err);
/* The package with the static C library that it needs. */
const char *guest_init_libc(const struct arch *arch);
/* Adds it to a cpio archive. */
bool guest_init_pack(struct cache *cache, const struct arch *arch, struct buf *archive,
		     struct error *err);

#endif
