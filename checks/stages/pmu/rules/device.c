// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/rules/device.h"

#include "base/str.h"
#include "stages/pmu/rules/rules.h"

static const struct node *function_in(struct audit *audit, const struct node *variable,
				      const char *members)
{
	const struct node *field = node_find(variable, NODE_FIELD, members);
	struct nodes functions = { 0 };

	if (field)
		program_pointees(&audit->program, store_value(field), &functions);
	return functions.n ? functions.at[0] : NULL;
}

/* The function in "macro(function)" at file scope. */
static const struct node *named_by(const struct syntax *file, const char *macros)
{
	vec_each(token, &file->code) {
		if (token->brace || !name_in(token->text, macros) || !token_is(token + 1, "("))
			continue;
		vec_each(top, &file->top)
			if (node_is(*top, NODE_FUNCTION, token[2].text))
				return *top;
	}
	return NULL;
}

struct entry_points entry_points_of(struct audit *audit, const struct syntax *file)
{
	struct entry_points entries = {
		.init = named_by(file, "module_init device_initcall subsys_initcall late_initcall"),
		.exit = named_by(file, "module_exit"),
	};
	struct nodes members = { 0 };

	file_members(audit->arena, file, &members);
	vec_each(variable, &members) {
		struct binding binding = { .variable = *variable };

		if ((*variable)->kind != NODE_VARIABLE || !(*variable)->tag)
			continue;
		binding.probe = function_in(audit, *variable, "probe");
		binding.remove = function_in(audit, *variable, "remove remove_new");
		if (binding.probe)
			vec_push(audit->arena, &entries.bindings, binding);
	}
	return entries;
}

bool is_entry_point(struct c_program *program, const struct node *function)
{
	if (function->kind != NODE_FUNCTION)
		return false;
	vec_each(caller, program_calls(program, function->text))
		if ((*caller)->file == function->file)
			return false;
	return true;
}

static bool suppresses_unbind(struct audit *audit, const struct node *variable)
{
	vec_each(store, program_stores(&audit->program, "suppress_bind_attrs"))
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

static struct edits suppress(struct audit *audit, const struct node *variable)
{
	const struct node *inner = node_find(variable, NODE_FIELD, "driver drv");

	if (!inner)
		return edit_add_member(audit->arena, node_find(variable, NODE_FIELD, "probe"),
				       "driver.suppress_bind_attrs", "true");
	if (!node_is(node_last(inner), NODE_FIELD, NULL))
		return (struct edits){ 0 };
	return edit_add_member(audit->arena, node_last(inner), "suppress_bind_attrs", "true");
}

void check_unbind(struct audit *audit, const struct syntax *file)
{
	struct entry_points entries = entry_points_of(audit, file);

	if (audit->offer.revokes)
		return;
	vec_each(binding, &entries.bindings) {
		struct pmu_report fault = { .rule = "pmu-unbind", .at = binding->variable };
		struct nodes code = program_reach_handed(&audit->program, binding->probe);

		if (!nodes_find(&code, NODE_CALL, "perf_pmu_register") ||
		    suppresses_unbind(audit, binding->variable))
			continue;
		/* With no remove and nothing managed, unbinding frees nothing. */
		fault.as_note = !binding->remove && !nodes_find(&code, NODE_CALL, "devm_* pcim_*");
		if (name_in(binding->variable->tag, "platform_driver pci_driver amba_driver"))
			fault.fix = suppress(audit, binding->variable);
		audit_report(
			audit, fault,
			"this driver can be unbound through sysfs, which frees its PMU under open events");
	}
}
