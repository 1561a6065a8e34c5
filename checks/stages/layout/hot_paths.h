/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a series has done to the hot paths of one struct: layout-footprint and
 * layout-false-sharing.
 */
#ifndef PERFVET_STAGES_LAYOUT_HOT_PATHS_H
#define PERFVET_STAGES_LAYOUT_HOT_PATHS_H

#include "stages/layout/eval.h"
#include "stages/layout/fix.h"
#include "stages/layout/outline.h"

struct hot_path {
	struct statement_result *result; /* of its PATH statement; it takes the findings */
	struct footprint now, before; /* .before: in the base */
};

struct hot_struct {
	struct arena *arena;
	const char *name;
	const struct type *type;
	struct starts starts, old_starts;
	struct member_edits edits;
	const struct held_statements *held;
	VEC(struct hot_path) paths;
};

void hot_paths_judge(const struct hot_struct *hot);

#endif
