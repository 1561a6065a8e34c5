/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The rule table: every rule's id, severity and explanation. It feeds the
 * findings, "perfvet explain", SARIF and docs/rules.md. Each stage keeps its part
 * in rules_*.c files, each ended by an entry without an id.
 */
#ifndef PERFVET_FINDING_RULE_H
#define PERFVET_FINDING_RULE_H

#include <stdbool.h>
#include <stddef.h>

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

struct rule {
	const char *id;
	const char *stage;
	enum severity severity; /* a finding's default */
	const char *summary; /* one line, no full stop */
	const char *harm; /* sentences: why it matters */
	const char *bad, *good; /* short examples; may be NULL */
	const char *cure; /* sentences: what to write instead */
};

extern const struct rule layout_rules[], pmu_rules[], pmu_runtime_rules[], build_rules[],
	boot_rules[];

/* NULL past the end, or for an unknown id. */
const struct rule *rule_at(size_t index);
const struct rule *rule_find(const char *id);

const char *severity_name(enum severity severity);
bool severity_parse(const char *name, enum severity *severity);

#endif
