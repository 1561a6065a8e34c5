/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which scenarios a kernel is to run, given its architecture and config.
 */
#ifndef PERFVET_STAGES_BOOT_PLAN_H
#define PERFVET_STAGES_BOOT_PLAN_H

#include "base/error.h"
#include "base/vec.h"
#include "guest/scenarios.h"
#include "kbuild/target.h"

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

struct excuse {
	const struct scenario *scenario;
	const char *why;
};

enum clock {
	COUNTED, /* an instruction takes a nanosecond, and idle time is skipped */
	COUNTED_SLOW, /* the same at 8 ns, which shortens the busy waits of an x86 boot */
	HOST_SERIAL,
	HOST_PARALLEL, /* with a host thread for each CPU */
};

struct plan {
	const char *unbootable; /* why the config cannot run the guest at all, or NULL */
	struct scenarios machines[MACHINES];
	VEC(struct excuse) excused;
	bool debug; /* the kernel has lockdep or KASAN */
	enum clock clock;
};

/* @config is the text of a .config. The choice is @only, else @all or the stock scenarios. */
bool plan_make(struct arena *arena, const struct arch *arch, const char *config, bool all,
	       const struct strv *only, struct plan *plan, struct error *err);
bool config_has(const char *config, const char *option);

#endif
