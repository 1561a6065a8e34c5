/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which drivers a review runs, with which descriptions, and in which scenarios.
 */
#ifndef PERFVET_STAGES_BOOT_MOCK_SELECTION_H
#define PERFVET_STAGES_BOOT_MOCK_SELECTION_H

#include "stages/boot/mock/subject.h"
#include "stages/stage.h"

struct mock_selection {
	const struct driver_request *request;
	struct strv paths; /* named or changed, and what the series has renamed those from */
	struct strv peers; /* each shows what a helper of a new driver does on the base */
	struct map descriptions; /* by the path of a driver */
	unsigned int scenarios;
};

/* Fills in @selection, whose .request is set, and @plan. False for bad input. */
bool selection_make(struct arena *arena, const struct series_scope *scope, const struct view *tip,
		    struct mock_selection *selection, struct driver_plan *plan, struct error *err);
struct mock_subjects selection_at(struct arena *arena, const struct mock_selection *selection,
				  const struct view *view);

#endif
