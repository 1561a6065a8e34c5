/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds structs in a configured kernel by compiling probes, which give their layout,
 * their exact alignment and the line size.
 */
#ifndef PERFVET_STAGES_LAYOUT_SURVEY_H
#define PERFVET_STAGES_LAYOUT_SURVEY_H

#include "kbuild/probe.h"
#include "stages/layout/locate.h"
#include "stages/layout/subject.h"

struct request {
	struct wanted wanted;
	struct subject subject; /* the answer; valid until the next survey */
};

struct survey {
	struct search *search;
	struct map *exhibits; /* the objects that were read, kept from one survey to the next */
	struct kbuild *kbuild;
	const char *vmlinux; /* if set, layouts come from it where it has them */
	VEC(struct request *) requests;

	unsigned int line_size; /* 0 if no probe compiled */
};

bool survey_run(struct arena *arena, struct survey *survey, struct error *err);

#endif
