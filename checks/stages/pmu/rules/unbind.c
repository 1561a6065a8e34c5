// SPDX-License-Identifier: GPL-2.0-only
/* Where unregistering does not revoke the open events, sysfs must not unbind the driver. */
#include "base/str.h"
#include "stages/pmu/model/device.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "pmu-unbind",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "A PMU driver can be unbound under live events",
		.harm = "perf_pmu_unregister() does not wait for open events in this kernel. A "
			"write to the driver's unbind file frees the PMU and unmaps its "
			"registers while they still use both.",
		.bad = ".driver = {\n"
		       "\t.name = \"demo-pmu\",\n"
		       "},",
		.good = ".driver = {\n"
			"\t.name = \"demo-pmu\",\n"
			"\t.suppress_bind_attrs = true,\n"
			"},",
		.cure = "Set .suppress_bind_attrs in the driver.",
	},
};

static bool suppresses_unbind(struct pmu_ctx *ctx, const struct node *variable)
{
	vec_each(store, program_stores(&ctx->program, "suppress_bind_attrs"))
		if (!node_is_null(store_value(*store)) &&
		    (node_within(*store, variable) ||
		     ((*store)->file == variable->file &&
		      node_find(*store, NODE_NAME, variable->text))))
			return true;
	/* platform_driver_probe() sets the flag itself. */
	vec_each(token, &variable->file->code)
		if (str_ends(token->text, "platform_driver_probe"))
			return true;
	return false;
}

static struct edits suppress(struct pmu_ctx *ctx, const struct node *variable)
{
	const struct node *inner = node_find(variable, NODE_FIELD, "driver drv");

	if (!inner)
		return edit_add_member(ctx->arena, node_find(variable, NODE_FIELD, "probe"),
				       "driver.suppress_bind_attrs", "true");
	if (!node_is(node_last(inner), NODE_FIELD, NULL))
		return (struct edits){ 0 };
	return edit_add_member(ctx->arena, node_last(inner), "suppress_bind_attrs", "true");
}

static void check_unbind(struct pmu_ctx *ctx, const struct syntax *file)
{
	struct entry_points entries = entry_points_of(ctx, file);

	if (ctx->features.revokes)
		return;
	vec_each(binding, &entries.bindings) {
		struct pmu_report report = { .rule = "pmu-unbind", .at = binding->variable };
		struct nodes code = program_reach_handed(&ctx->program, binding->probe);

		if (!nodes_find(&code, NODE_CALL, "perf_pmu_register") ||
		    suppresses_unbind(ctx, binding->variable))
			continue;
		/* With no remove and nothing managed, unbinding frees nothing. */
		report.as_note = !binding->remove && !nodes_find(&code, NODE_CALL, "devm_* pcim_*");
		if (name_in(binding->variable->tag, "platform_driver pci_driver amba_driver"))
			report.fix = suppress(ctx, binding->variable);
		pmu_emit(
			ctx, report,
			"this driver can be unbound through sysfs, which frees its PMU under open events");
	}
}

PMU_RULES(rules, .for_file = check_unbind)
