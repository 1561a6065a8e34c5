/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What this tree's perf core offers and enforces, and how its kbuild links a file.
 * Kernels differ, and no rule demands what the tree does not have.
 */
#ifndef PERFVET_STAGES_PMU_CORE_FEATURES_H
#define PERFVET_STAGES_PMU_CORE_FEATURES_H

#include "csrc/program.h"
#include "stages/pmu/sources.h"

#define CORE_HEADER "include/linux/perf_event.h"
#define CORE_SOURCE "kernel/events/core.c"

struct core_features {
	struct strv members; /* of struct pmu */
	struct strv capabilities; /* PERF_PMU_CAP_* */
	bool sibling_walk_needs_context; /* for_each_sibling_event() asserts on event->ctx */
	bool revokes; /* perf_pmu_unregister() detaches the events that are open */
	bool throttles_groups; /* a sampler's overflow stops and starts each member of its group */
	bool destroys_failed; /* destroy is called for an event whose event_init has failed */
	bool contexts_in_pmu; /* the CPU contexts exist only while the PMU is registered */
};

bool core_features_read(struct arena *arena, struct sources *sources,
			struct core_features *features, struct error *err);
/* Gives @program the core's constants, and the types of its structs' members. */
void core_add_interface(struct sources *sources, struct c_program *program);
/* Whether the C file @path can be built into a module. */
bool file_is_modular(struct sources *sources, const char *path);
/* Whether its Makefile shows that it never is. */
bool file_is_built_in(struct sources *sources, const char *path);
/* False if @path belongs to an architecture that has no PREEMPT_RT in this tree. */
bool file_may_be_realtime(struct sources *sources, const char *path);
/* Whether the Kconfig entry of @path has the line "depends on @test". */
bool file_depends_on(struct sources *sources, const char *path, const char *test);
/* False if @path belongs to an architecture, or has a Kconfig entry, that is 64-bit only. */
bool file_may_be_32_bit(struct sources *sources, const char *path);

#endif
