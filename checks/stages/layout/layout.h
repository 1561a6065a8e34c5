/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The layout stage of "perfvet check": the contracts, the uapi and the edited structs, on one target
 * at one patch.
 */
#ifndef PERFVET_STAGES_LAYOUT_LAYOUT_H
#define PERFVET_STAGES_LAYOUT_LAYOUT_H

#include "base/digest.h"
#include "stages/layout/search.h"
#include "stages/stage.h"
#include "types/object.h"

struct layout_stage;

/*
 * Takes the contracts of @setup, else the bundled ones. In those that it promises, "has" is true,
 * "missing" is ignored, and findings are marked .promised. Lives as long as @arena.
 */
struct layout_stage *layout_open(struct arena *arena, const struct stage_setup *setup,
				 struct error *err);
/* Whether the series gives it anything to check. */
bool layout_has_work(const struct layout_stage *stage);
/* Adds all that the findings depend on besides the kernel and perfvet: contracts, rules, tools. */
bool layout_hash(const struct layout_stage *stage, struct hasher *hasher, struct error *err);

/*
 * For "show", "diff" and "footprint". Leaves only the structs @names, which @file (may be NULL)
 * declares, and their paths: the one that starts in @from, else those of the contracts. With no
 * names, it is the structs that the series edits.
 */
void layout_narrow(struct layout_stage *stage, const struct strv *names, const char *file,
		   const struct strv *from);
/* After that: each of the structs. A type is valid until the stage is used at another patch. */
bool layout_resolve(struct layout_stage *stage, const struct stage_input *input,
		    struct map *resolved, unsigned int *line_size, struct error *err);

/*
 * Adds findings, coverage, "contracts", "structs" and "footprints", with their target set. It is
 * called at every patch for every target, so what has not changed must cost little. Layouts come
 * from @vmlinux if it is not NULL, else from probes.
 */
bool layout_measure(struct layout_stage *stage, const struct stage_input *input,
		    const char *vmlinux, struct result *result, struct error *err);

#endif
