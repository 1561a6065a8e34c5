/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The boot stage: the built kernel in QEMU, running the guest's scenarios.
 */
#ifndef PERFVET_STAGES_BOOT_BOOT_H
#define PERFVET_STAGES_BOOT_BOOT_H

#include "cache/cache.h"
#include "finding/result.h"
#include "kbuild/sandbox.h"
#include "kbuild/target.h"

struct boot_request {
	const struct target *target; /* its architecture has an image */
	const char *image;
	const char *config; /* the path of the kernel's .config */
	const char *base; /* the pristine source tree, for tools/perf; may be NULL */
	struct digest base_id;
	bool required; /* a boot was asked for, so a config that cannot boot is unchecked */
	/* Without either of these, only the scenarios that a stock kernel passes are run. */
	bool all; /* a manifest's "boot all": a scenario whose option is off is unchecked */
	bool series_too; /* --all: such a scenario is not applicable */
	const char *log_dir; /* where to leave the consoles; may be NULL */
	struct strv fixes; /* further scenarios to run, which a manifest promises */
	struct strv only; /* run just these scenarios, of whatever kind; empty for no choice */
	unsigned int timeout; /* seconds a step; 0 for $PERFVET_BOOT_TIMEOUT or the default */
	bool parallel; /* run the CPUs at once, on the host's clock */
	const struct sandbox *sandbox; /* for QEMU, and any build of tools/perf */
};

/* Adds findings, coverage and "boot", with their target set. A missing tool is unchecked. */
bool boot_run(struct cache *cache, const struct boot_request *request, struct result *result,
	      struct error *err);

#endif
