/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Guests with a mock device. The kernel is booted once, and saved with the mock loaded. Each guest
 * is a copy of that, and gets its job and the driver as files of QEMU's firmware device.
 */
#ifndef PERFVET_STAGES_BOOT_MOCK_MACHINE_H
#define PERFVET_STAGES_BOOT_MOCK_MACHINE_H

#include "guest/module/abi.h"
#include "kbuild/external.h"
#include "kbuild/link.h"

struct mock_machine;

struct mock_guest {
	struct mock_job job;
	const struct external_modules *modules;

	const char *console;
	size_t size;
	bool hung;
};

/* Lives as long as @arena. It builds and boots nothing until a guest is not in the cache. */
struct mock_machine *mock_machine_new(struct arena *arena, struct cache *cache,
				      const struct sandbox *sandbox, struct kbuild *kbuild,
				      const struct linked *linked, struct error *err);
/* Runs the guests side by side. False if QEMU, or the saved guest, fails. */
bool mock_machine_run(struct mock_machine *machine, struct mock_guest *const *guests, size_t count,
		      struct error *err);

#endif
