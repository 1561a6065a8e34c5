// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/mock/tables.h"

#include "base/str.h"

#define SCENARIO_ROW(name, lane, title) { #name, lane, title },
static const struct scenario_row scenarios[] = { MOCK_SCENARIOS(SCENARIO_ROW) };

#define CHECK_ROW(id, name, rule, static_rules) { name, rule, static_rules },
static const struct check_row checks[] = { MOCK_CHECKS(CHECK_ROW) };

const struct scenario_row *scenario_row_at(size_t index)
{
	return index < ARRAY_SIZE(scenarios) ? &scenarios[index] : NULL;
}

const struct check_row *check_at(size_t index)
{
	return index < ARRAY_SIZE(checks) ? &checks[index] : NULL;
}

const struct check_row *check_find(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++)
		if (str_eq(checks[i].name, name))
			return &checks[i];
	return NULL;
}

struct strv scenario_names(struct arena *arena)
{
	struct strv names = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(scenarios); i++)
		strv_push(arena, &names, scenarios[i].name);
	return names;
}

unsigned int scenario_bit(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(scenarios); i++)
		if (str_eq(scenarios[i].name, name))
			return 1U << i;
	return 0;
}
