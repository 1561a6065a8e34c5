/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All that a PMU rule in C includes. A file of rules/ holds its explanation and its code, and
 * ends with PMU_RULES(). Nothing else names it. See docs/writing-a-rule.md.
 */
#ifndef PERFVET_STAGES_PMU_RULE_H
#define PERFVET_STAGES_PMU_RULE_H

#include "stages/pmu/model/init_behaviour.h"

/* Either may be NULL. */
struct pmu_check {
	void (*for_pmu)(struct pmu_ctx *ctx, const struct driver *driver);
	/* For each file that fills in or registers a PMU. */
	void (*for_file)(struct pmu_ctx *ctx, const struct syntax *file);
};

void pmu_rules_register(struct rule *rules, size_t count, struct pmu_check check);

#define PMU_RULES(array, ...)                                                                    \
	__attribute__((constructor)) static void register_##array(void)                          \
	{                                                                                        \
		pmu_rules_register(array, ARRAY_SIZE(array), (struct pmu_check){ __VA_ARGS__ }); \
	}

#endif
