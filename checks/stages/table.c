// SPDX-License-Identifier: GPL-2.0-only
#include "stages/stage.h"

/* Each is defined in the folder of its name. */
#define STAGES(ROW) ROW(layout) ROW(pmu) ROW(sparse) ROW(build) ROW(style) ROW(boot)

#define DECLARE(name) extern const struct stage stage_##name;
#define ADDRESS(name) &stage_##name,

STAGES(DECLARE)
static const struct stage *const stages[] = { STAGES(ADDRESS) };

const struct stage *stage_at(size_t index)
{
	return index < ARRAY_SIZE(stages) ? stages[index] : NULL;
}

struct strv stage_names(struct arena *arena)
{
	struct strv names = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(stages); i++)
		strv_push(arena, &names, stages[i]->name);
	return names;
}

bool stage_skip(struct stage_run *run, enum cause cause, const char *why)
{
	run->cause = cause;
	run->why = arena_strdup(run->setup->arena, why);
	return true;
}
