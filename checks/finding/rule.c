// SPDX-License-Identifier: GPL-2.0-only
#include "finding/rule.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"

static const char *const severities[] = { "note", "warning", "error" };

static struct arena *registry_arena;
static VEC(const struct rule *) registry;

static int by_stage_and_id(const void *first, const void *second)
{
	const struct rule *left = *(const struct rule *const *)first;
	const struct rule *right = *(const struct rule *const *)second;
	int order = strcmp(left->stage, right->stage);

	return order ? order : strcmp(left->id, right->id);
}

bool rule_register(const struct rule *rule)
{
	if (rule_find(rule->id))
		return false;
	if (!registry_arena)
		registry_arena = arena_new();
	vec_push(registry_arena, &registry, rule);
	qsort(registry.at, registry.n, sizeof(const struct rule *), by_stage_and_id);
	return true;
}

const struct rule *rule_at(size_t index)
{
	return index < registry.n ? registry.at[index] : NULL;
}

const struct rule *rule_find(const char *id)
{
	vec_each(rule, &registry)
		if (str_eq((*rule)->id, id))
			return *rule;
	return NULL;
}

bool rule_is(const char *id, enum rule_flag flag)
{
	const struct rule *rule = rule_find(id);

	return rule && rule->flags & flag;
}

const char *severity_name(enum severity severity)
{
	return severities[severity];
}

bool severity_parse(const char *name, enum severity *severity)
{
	for (size_t i = 0; i < ARRAY_SIZE(severities); i++) {
		if (str_eq(name, severities[i])) {
			*severity = (enum severity)i;
			return true;
		}
	}
	return false;
}
