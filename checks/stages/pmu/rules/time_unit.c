// SPDX-License-Identifier: GPL-2.0-only
/* The factor that makes a period, against the unit that the converter takes. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = { {
	.id = "timer-unit",
	.severity = SEVERITY_WARNING,
	.summary = "A period is scaled to one unit, and converted from another",
	.harm = "The poll is a thousand times too slow, and misses a counter's wrap; or too fast.",
	.bad = "ms_to_ktime(seconds * USEC_PER_SEC)",
	.good = "ms_to_ktime(seconds * MSEC_PER_SEC)",
	.cure = "Use the factor that gives the converter's unit.",
} };

/* The calls, and the factors that fit them. */
static const char *const units[][2] = {
	{ "ns_to_ktime nsecs_to_jiffies ndelay", "NSEC_PER_*" },
	{ "us_to_ktime usecs_to_jiffies udelay", "USEC_PER_*" },
	{ "ms_to_ktime msecs_to_jiffies mdelay msleep", "MSEC_PER_*" },
};

static void check_code(struct pmu_ctx *ctx, const struct node *root)
{
	code_each_call(call, root) {
		for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
			const struct node *time =
				node_calls(call, units[i][0]) ? node_argument(call, 0) : NULL;
			const struct node *factor =
				value_source(time, NODE_NAME, "NSEC_PER_* USEC_PER_* MSEC_PER_*");

			if (factor && !value_source(time, NODE_NAME, units[i][1]) &&
			    !value_source(time, NODE_BINARY, "/") &&
			    !node_find(root, NODE_ASSIGN, "/=") &&
			    !node_find(root, NODE_CALL, "DIV_* div* do_div mult_frac mul_u*"))
				pmu_emit(ctx,
					 (struct pmu_report){ .rule = "timer-unit", .at = call },
					 "%s does not give the unit that %s() takes", factor->text,
					 call->text);
		}
	}
}

PMU_RULES(rules, .for_code = check_code)
