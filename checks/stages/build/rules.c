// SPDX-License-Identifier: GPL-2.0-only
/* The rules about applying and compiling. */
#include "finding/rule.h"

static const struct rule rules[] = {
	{
		.id = "apply-failed",
		.flags = RULE_ENDS_REVIEW,
		.stage = "build",
		.severity = SEVERITY_ERROR,
		.summary = "A patch does not apply",
		.harm = "Nobody can test or merge the series, and no later patch was checked.",
		.cure = "Rebase the series on the tree that it is meant for, or name that tree with "
			"--kernel. Send patches with git send-email, which keeps their white space.",
	},
	{
		.id = "build-error",
		.flags = RULE_STOPS_BUILD | RULE_OWN_WORDS,
		.stage = "build",
		.severity = SEVERITY_ERROR,
		.summary = "The kernel does not compile or link at this patch",
		.harm = "Every patch must build by itself: git bisect stops at any of them. That holds "
			"for each config that compiles the code, 32-bit and modular ones too.",
		.bad = "u64 mean = total / count;\t/* needs __udivdi3 on 32 bits */",
		.good = "u64 mean = div64_u64(total, count);",
		.cure = "Fix the error in the patch that brings it, not in a later one.",
	},
	{
		.id = "build-warning",
		.flags = RULE_OWN_WORDS,
		.stage = "build",
		.severity = SEVERITY_WARNING,
		.summary = "The compiler or modpost warns with W=1",
		.harm = "Test robots report every new W=1 warning, and CONFIG_WERROR turns it into a "
			"broken build.",
		.bad = "int demo_pmu_add(struct perf_event *event, int flags)",
		.good = "static int demo_pmu_add(struct perf_event *event, int flags)",
		.cure = "Fix what the compiler points at; 'make W=1' on the file shows it.",
	},
};
REGISTER_RULES(rules)
