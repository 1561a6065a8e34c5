/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All that a PMU rule in C includes. A file of rules/ holds its explanation and its code, and
 * ends with PMU_RULES(). Nothing else names it. See docs/writing-a-rule.md.
 */
#ifndef PERFVET_STAGES_PMU_RULE_H
#define PERFVET_STAGES_PMU_RULE_H

#include "stages/pmu/model/code.h"
#include "stages/pmu/model/init_behaviour.h"

/* Any of these may be NULL. */
struct pmu_check {
	void (*for_pmu)(struct pmu_ctx *ctx, const struct driver *driver);
	/* For each file that fills in or registers a PMU. */
	void (*for_file)(struct pmu_ctx *ctx, const struct syntax *file);
	/* For each function and file-scope variable of ctx->code. */
	void (*for_code)(struct pmu_ctx *ctx, const struct node *root);
	/* Once, for a rule that keeps what it learns from one function to the next. */
	void (*for_tree)(struct pmu_ctx *ctx);
	/* Whether the walk shows a finding of the rule's SmPL form to be false. */
	bool (*refutes)(const struct pmu_ctx *ctx, const struct finding *finding);
};

bool pmu_finding_at(const struct node *node, const struct finding *finding);

void pmu_rules_register(struct rule *rules, size_t count, struct pmu_check check);

#define PMU_RULES(array, ...)                                                                    \
	__attribute__((constructor)) static void register_##array(void)                          \
	{                                                                                        \
		pmu_rules_register(array, ARRAY_SIZE(array), (struct pmu_check){ __VA_ARGS__ }); \
	}

#endif
