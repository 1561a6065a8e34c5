// SPDX-License-Identifier: GPL-2.0-only
#include "finding/rule.h"

#include "base/str.h"

static const char *const severities[] = { "note", "warning", "error" };

const struct rule *rule_at(size_t index)
{
	static const struct rule *const tables[] = { layout_rules, pmu_rules, pmu_runtime_rules,
						     build_rules, boot_rules };

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		for (const struct rule *rule = tables[i]; rule->id; rule++)
			if (index-- == 0)
				return rule;
	return NULL;
}

const struct rule *rule_find(const char *id)
{
	const struct rule *rule;

	for (size_t i = 0; (rule = rule_at(i)); i++)
		if (str_eq(rule->id, id))
			break;
	return rule;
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
