/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The layout stage of "perfvet check": the contracts, on one target at one patch.
 */
#ifndef PERFVET_STAGES_LAYOUT_LAYOUT_H
#define PERFVET_STAGES_LAYOUT_LAYOUT_H

#include "cache/cache.h"
#include "finding/result.h"
#include "kbuild/probe.h"

struct layout_stage;

/*
 * @contracts are files or folders. In those of @promised (files, perhaps among the former), "has"
 * is true, "missing" is ignored, and findings are marked .promised.
 * @base names the content of the unpatched kernel. Lives as long as @arena.
 */
struct layout_stage *layout_open(struct arena *arena, struct cache *cache,
				 const struct digest *base, const struct strv *contracts,
				 const struct strv *promised, struct error *err);

/* Adds all that the findings depend on besides the kernel and perfvet: contracts, rules, tools. */
bool layout_hash(const struct layout_stage *stage, struct hasher *hasher, struct error *err);

/*
 * Adds findings, coverage, "contracts" and "structs", with their target set. It is called at
 * every patch for every target, so what has not changed must cost little. Layouts come from
 * @vmlinux if it is not NULL, else from probes. @touched lists every path that the series touches.
 */
bool layout_measure(struct layout_stage *stage, struct kbuild *kbuild, const char *vmlinux,
		    const struct strv *touched, struct result *result, struct error *err);

/*
 * @base is a target's measurement without the series; @tip, the one with it. Rewrites "structs"
 * of @tip to those that changed or fail, before and after, and tells its findings what moved.
 */
void layout_compare(const struct result *base, struct result *tip);

#endif
