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

void rules_save(json_t *sections)
{
	json_t *list = json_array();

	vec_each(item, &registry) {
		const struct rule *rule = *item;

		if (rule->flags & RULE_FROM_USER)
			json_array_append_new(
				list, json_pack("{s:s, s:s, s:s, s:s, s:s, s:s*, s:s*, s:s}", "id",
						rule->id, "stage", rule->stage, "severity",
						severity_name(rule->severity), "summary",
						rule->summary, "harm", rule->harm, "bad", rule->bad,
						"good", rule->good, "cure", rule->cure));
	}
	if (json_array_size(list))
		json_object_set(sections, "rules", list);
	json_decref(list);
}

void rules_restore(const json_t *sections)
{
	json_t *item;
	size_t i;

	json_array_foreach(json_object_get(sections, "rules"), i, item) {
		struct rule *rule = arena_make(registry_arena, struct rule);
		const char *severity;

		rule->flags = RULE_FROM_USER | RULE_VAGUE_KEY;
		if (!json_unpack(json_keep(registry_arena, json_deep_copy(item)),
				 "{s:s, s:s, s:s, s:s, s:s, s?s, s?s, s:s}", "id", &rule->id,
				 "stage", &rule->stage, "severity", &severity, "summary",
				 &rule->summary, "harm", &rule->harm, "bad", &rule->bad, "good",
				 &rule->good, "cure", &rule->cure) &&
		    severity_parse(severity, &rule->severity))
			rule_register(rule);
	}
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
