/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The programs of the guest's initramfs. /init is the sources of guest/, compiled statically when
 * they are first needed. /bin/perf is the host's own, with its libraries, where the architecture
 * is the same; otherwise tools/perf of the base is built, once.
 */
#ifndef PERFVET_STAGES_BOOT_INITRAMFS_H
#define PERFVET_STAGES_BOOT_INITRAMFS_H

#include "base/str.h"
#include "stages/boot/boot.h"

enum guest_kind { GUEST_SCENARIOS, GUEST_MOCK };

/* These name a program by its sources and compiler, without building it. */
bool initramfs_init_id(const struct arch *arch, struct digest *id, struct error *err);
struct digest initramfs_perf_id(const struct boot_request *request);

/* These add it to a cpio archive. */
bool initramfs_add_init(struct cache *cache, const struct arch *arch, enum guest_kind kind,
			struct buf *archive, struct error *err);
bool initramfs_add_perf(struct cache *cache, const struct boot_request *request,
			struct buf *archive, struct error *err);

/* The package with the static C library that /init needs. */
const char *initramfs_libc_package(const struct arch *arch);

#endif
