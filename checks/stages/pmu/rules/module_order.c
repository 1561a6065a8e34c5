// SPDX-License-Identifier: GPL-2.0-only
/* A multi-instance hotplug state must be there for as long as a device can be bound. */
#include "stages/pmu/rule.h"

static struct rule rules[] = { {
	.id = "hotplug-state-order",
	.severity = SEVERITY_WARNING,
	.summary = "The hotplug state is set up after the driver, or removed before it",
	.harm = "probe then adds its instance to a state that is not the driver's. Removing a state that "
		"has instances warns, and leaves them on its list.",
	.bad = "cpuhp_remove_multi_state(demo_state);\n"
	       "platform_driver_unregister(&demo_driver);",
	.good = "platform_driver_unregister(&demo_driver);\n"
		"cpuhp_remove_multi_state(demo_state);",
	.cure = "Set the state up first, and remove it last.",
} };

/* A call, and one that must not follow it in the same block. */
static const char *const wrong_orders[][2] = {
	{ "platform_driver_register pci_register_driver amba_driver_register",
	  "cpuhp_setup_state_multi" },
	{ "cpuhp_remove_multi_state",
	  "platform_driver_unregister pci_unregister_driver amba_driver_unregister" },
};

static void check_code(struct pmu_ctx *ctx, const struct node *root)
{
	for (size_t i = 0; root->kind == NODE_FUNCTION && i < ARRAY_SIZE(wrong_orders); i++) {
		const struct node *first = node_find(root, NODE_CALL, wrong_orders[i][0]);
		const struct node *second = node_find(root, NODE_CALL, wrong_orders[i][1]);

		if (first && second && first->first < second->first &&
		    branch_around(first) == branch_around(second))
			pmu_emit(ctx,
				 (struct pmu_report){ .rule = "hotplug-state-order", .at = first },
				 "%s() comes before %s()", first->text, second->text);
	}
}

PMU_RULES(rules, .for_code = check_code)
