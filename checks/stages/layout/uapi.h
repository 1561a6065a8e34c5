/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * layout-abi: the structs of perf's uapi header, against the base's and on 32 and 64 bits.
 */
#ifndef PERFVET_STAGES_LAYOUT_UAPI_H
#define PERFVET_STAGES_LAYOUT_UAPI_H

#include "finding/result.h"
#include "stages/layout/type_probe.h"

#define UAPI_HEADER "include/uapi/linux/perf_event.h"

/* @job has no requests yet. @base is NULL for the base itself. */
bool uapi_check(struct arena *arena, struct type_probe job, const struct result *base,
		struct result *result, struct error *err);

#endif
