// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/model/hotplug.h"

/* A static function whose name its file does not use again. */
static bool is_dead(const struct node *function)
{
	unsigned int uses = 0;

	if (function->kind != NODE_FUNCTION || !function->internal)
		return false;
	vec_each(token, &function->file->code)
		uses += token_is(token, function->text);
	return uses == 1;
}

static struct nodes hotplug_scope(struct pmu_ctx *ctx, const struct driver *driver,
				  const struct node *registration)
{
	struct nodes members = { 0 }, scope = { 0 };

	file_members(ctx->arena, registration->file, &members);
	if (driver->site->file != registration->file)
		file_members(ctx->arena, driver->site->file, &members);
	vec_each(member, &members)
		if ((*member)->kind == NODE_FUNCTION &&
		    (!node_find(*member, NODE_CALL, "cpuhp_*") || !is_dead(*member)))
			vec_push(ctx->arena, &scope, *member);
	/* The hotplug state may be set up by a helper in another file. */
	members = nodes_copy(ctx->arena, &scope);
	program_close(&ctx->program, &members);
	vec_each(function, &members)
		if (node_find(*function, NODE_CALL, "cpuhp_*"))
			nodes_add(ctx->arena, &scope, *function);
	return scope;
}

static struct nodes callbacks_in(struct pmu_ctx *ctx, const struct nodes *scope, size_t argument)
{
	struct nodes callbacks = { 0 };

	vec_each(function, scope) {
		node_walk(node, *function)
			if (node_calls(node, SETUP_STATE))
				program_pointees(&ctx->program, node_argument(node, argument),
						 &callbacks);
	}
	return callbacks;
}

struct nodes hotplug_teardowns(struct pmu_ctx *ctx, const struct nodes *scope)
{
	return callbacks_in(ctx, scope, 3);
}

/* The states before CPUHP_BRINGUP_CPU are set up before the CPU lives, and torn down after it has died. */
bool hotplug_runs_on_cpu(struct pmu_ctx *ctx, const struct node *setup)
{
	int64_t number, bringup;
	const char *state;

	if (!node_argument(setup, 0))
		return true;
	if (program_constant(&ctx->program, node_argument(setup, 0), &number) &&
	    interface_constant(&ctx->program, "CPUHP_BRINGUP_CPU", &bringup))
		return number > bringup;
	/* The tree has no cpuhotplug.h. */
	state = node_spelling(ctx->arena, node_argument(setup, 0));
	return !strstr(state, "PREPARE") && !strstr(state, "DEAD");
}

struct hotplugs hotplugs_find(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct hotplugs all = { 0 };

	vec_each(registration, &driver->registrations) {
		struct hotplug one = { *registration,
				       .scope = hotplug_scope(ctx, driver, *registration) };

		one.startups = callbacks_in(ctx, &one.scope, 2);
		one.teardowns = hotplug_teardowns(ctx, &one.scope);
		one.runs = one.teardowns.n &&
			   (!nodes_find(&one.scope, NODE_CALL, "cpuhp_setup_state_multi") ||
			    nodes_find(&one.scope, NODE_CALL, "cpuhp_state_add_instance*"));
		vec_push(ctx->arena, &all, one);
	}
	return all;
}
