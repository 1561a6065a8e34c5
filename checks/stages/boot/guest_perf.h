/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The guest's /bin/perf. The host's own perf serves, with its libraries, where the
 * architecture is the same. Otherwise tools/perf of the base is built, once.
 */
#ifndef PERFVET_STAGES_BOOT_GUEST_PERF_H
#define PERFVET_STAGES_BOOT_GUEST_PERF_H

#include "base/str.h"
#include "stages/boot/boot.h"

/* Names the program without building it. */
struct digest guest_perf_id(const struct boot_request *request);
/* Adds it to a cpio archive. */
bool guest_perf_pack(struct cache *cache, const struct boot_request *request, struct buf *archive,
		     struct error *err);

#endif
