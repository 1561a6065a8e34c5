/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds structs in a configured kernel by compiling probes, which give their layout,
 * their exact alignment and the line size.
 */
#ifndef PERFVET_STAGES_LAYOUT_TYPE_PROBE_H
#define PERFVET_STAGES_LAYOUT_TYPE_PROBE_H

#include "kbuild/probe.h"
#include "stages/layout/search.h"
#include "types/object.h"

struct type_request {
	struct type_name wanted;
	struct resolved_type *resolved; /* its type is valid until the next type_probe_run() */
};

struct type_probe {
	struct source_search *search;
	struct map *objects; /* those that were read, kept from one run to the next */
	struct kbuild *kbuild;
	const char *vmlinux; /* if set, layouts come from it where it has them */
	const char *prelude; /* C text that each probe starts with; may be NULL */
	bool any_file; /* a C file that the config leaves out is tried with the flags of the core */
	VEC(struct type_request) requests;

	unsigned int line_size; /* 0 if no probe compiled */
};

bool type_probe_run(struct arena *arena, struct type_probe *job, struct error *err);

#endif
