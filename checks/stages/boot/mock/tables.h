/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The guest's tables of scenarios and checks, for perfvet's side.
 */
#ifndef PERFVET_STAGES_BOOT_MOCK_TABLES_H
#define PERFVET_STAGES_BOOT_MOCK_TABLES_H

#include "base/vec.h"
#include "guest/mock/checks.h"

struct scenario_row {
	const char *name;
	enum mock_lane lane;
	const char *title;
};

struct check_row {
	const char *name, *rule;
	const char *static_rules; /* with blanks between */
};

/* NULL past the end, or for an unknown name. */
const struct scenario_row *scenario_row_at(size_t index);
const struct check_row *check_at(size_t index);
const struct check_row *check_find(const char *name);

struct strv scenario_names(struct arena *arena);
/* As in a job's .scenarios; 0 for an unknown name. */
unsigned int scenario_bit(const char *name);

#endif
