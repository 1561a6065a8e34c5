/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A NAME.device file: what the mock device of the driver NAME.c must have beyond the usual, and
 * which checks do not fit it. docs/mock.md has the format.
 */
#ifndef PERFVET_STAGES_BOOT_MOCK_DESCRIPTION_H
#define PERFVET_STAGES_BOOT_MOCK_DESCRIPTION_H

#include "base/error.h"
#include "base/map.h"
#include "guest/module/abi.h"

#define DESCRIPTION_SUFFIX ".device"
#define SKIP_ALL "all"

struct description {
	const char *path; /* NULL for the usual device */
	struct mock_job job;
	struct map skips; /* a check, a scenario, SKIP_ALL or "id GLOB" -> the reason */
};

/* With a NULL @path, the usual device. */
struct description *description_load(struct arena *arena, const char *path, struct error *err);
struct description *description_parse(struct arena *arena, const char *path, const char *text,
				      struct error *err);

#endif
