/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which scenarios a kernel is to run, given its architecture and config.
 */
#ifndef PERFVET_STAGES_BOOT_PLAN_H
#define PERFVET_STAGES_BOOT_PLAN_H

#include "guest/scenarios.h"
#include "stages/boot/boot.h"

struct scenario {
	const char *name, *title;
	enum machine machine;
	unsigned int traits;
	const char *needs; /* config options, without CONFIG_ */
};

/* NULL past the end, or for an unknown name. */
const struct scenario *scenario_at(size_t index);
const struct scenario *scenario_find(const char *name);

struct scenarios {
	const struct scenario **at;
	size_t n, cap;
};

struct skipped_scenario {
	const struct scenario *scenario;
	enum cause cause;
	const char *why;
};

enum clock {
	COUNTED, /* an instruction takes a nanosecond, and idle time is skipped */
	COUNTED_SLOW, /* the same at 8 ns, which shortens the busy waits of an x86 boot */
	HOST_SERIAL,
	HOST_PARALLEL, /* with a host thread for each CPU */
};

struct boot_plan {
	const char *unbootable; /* why the config cannot run the guest at all, or NULL */
	struct scenarios machines[MACHINES];
	VEC(struct skipped_scenario) skipped;
	bool debug; /* the kernel has lockdep or KASAN */
	enum clock clock;
};

/* @config_text is that of @request->config. */
bool boot_plan_make(struct arena *arena, const struct boot_request *request,
		    const char *config_text, struct boot_plan *plan, struct error *err);

#endif
