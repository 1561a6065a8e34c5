/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * GIMPLE is text that gcc does not promise to keep. So each file is compiled together with a
 * function whose footprint is known, and is of no use unless that comes out.
 */
#ifndef PERFVET_STAGES_LAYOUT_PLANTED_H
#define PERFVET_STAGES_LAYOUT_PLANTED_H

#include "stages/layout/trace.h"

extern const char planted_text[];

struct planted_case {
	const struct type *type; /* NULL until it is first needed */
};

/* @root gives the arena and the machine. */
bool planted_holds(struct planted_case *planted, const struct ir_program *program,
		   struct spot_root *root, const struct ir_file *file, struct error *err);

#endif
