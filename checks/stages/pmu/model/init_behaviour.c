// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/model/init_behaviour.h"

#include <string.h>

#include "base/str.h"

struct path_states pmu_walk(struct pmu_ctx *ctx, struct walk *walk, const struct node *function,
			    struct path_state start, const struct term *const *arguments)
{
	struct path_states ends = walk_function(walk, function, start, arguments);

	if (walk->terms.lost_errors && walk->hooks->traces && !walk->gap)
		walk->gap = "it has too many ways to fail to tell them apart: split it";
	if (walk->gap)
		pmu_unchecked(ctx, CAUSE_NOT_MODELLED, function->file, function->text, walk->gap);
	else
		nodes_add(ctx->arena, &ctx->walked, function);
	return ends;
}

/* The first fixed type among its registrations, else a dynamic one. */
static int registered_type(const struct pmu_ctx *ctx, const struct driver *driver)
{
	vec_each(call, &driver->registrations) {
		const struct node *type = node_argument(*call, 2);
		const struct node *name = type ? node_find(type, NODE_NAME, "PERF_TYPE_*") : NULL;
		int64_t value;

		if (program_constant(&ctx->program, name, &value) && (uint64_t)value < TYPE_MAX)
			return (int)value;
	}
	return TYPE_DYNAMIC;
}

static int context_of(struct pmu_ctx *ctx, const struct driver *driver)
{
	const struct node *store = driver_store(driver, "task_ctx_nr");

	if (!store || program_mentions(&ctx->program, store_value(store), "perf_hw_context"))
		return CONTEXT_HW;
	return program_mentions(&ctx->program, store_value(store), "perf_sw_context") ?
		       CONTEXT_SW :
		       CONTEXT_INVALID;
}

bool shows_cpumask(const struct syntax *file)
{
	vec_each(token, &file->code)
		if (token_is(token, "\"cpumask\"") ||
		    (token_is(token, "cpumask") && token_is(token - 1, "(") &&
		     strstr(token[-2].text, "ATTR")))
			return true;
	return false;
}

static bool migrates(const struct pmu_ctx *ctx, const struct syntax *file)
{
	vec_each(call, program_calls(&ctx->program, MIGRATE))
		if ((*call)->file == file)
			return true;
	return false;
}

static bool is_alone(const struct pmu_ctx *ctx, const struct driver *driver)
{
	vec_each(other, &ctx->drivers)
		if (other->site != driver->site && other->site->file == driver->site->file)
			return false;
	return true;
}

/* For a PMU that takes tasks, a mask lists where they count, and a file may hold other PMUs. */
static bool marks_system(const struct pmu_ctx *ctx, const struct driver *driver,
			 const struct syntax *file)
{
	if (driver->behaviour->takes_tasks)
		return migrates(ctx, file) && is_alone(ctx, driver);
	return migrates(ctx, file) || shows_cpumask(file);
}

static bool is_system(const struct pmu_ctx *ctx, const struct driver *driver)
{
	if (driver->behaviour->for_cpu.binds || driver_store(driver, "scope"))
		return true;
	vec_each(call, &driver->registrations)
		if (marks_system(ctx, driver, (*call)->file))
			return true;
	return marks_system(ctx, driver, driver->site->file);
}

static bool runs_out(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct nodes code = driver_callbacks(&ctx->program, driver, "add");

	program_close(&ctx->program, &code);
	return nodes_find(&code, NODE_NAME, "EAGAIN ENOSPC EBUSY") ||
	       nodes_find(&code, NODE_CALL,
			  "find_first_zero_bit find_next_zero_bit test_and_set_bit");
}

static unsigned int named_types(const struct c_program *program, const struct nodes *code)
{
	unsigned int types = 0;
	int64_t value;

	vec_each(function, code) {
		node_walk(node, *function)
			if (node->kind == NODE_NAME && str_starts(node->text, "PERF_TYPE_") &&
			    program_constant(program, node, &value) && (uint64_t)value < TYPE_MAX)
				types |= 1U << value;
	}
	return types;
}

static struct nodes type_copies(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct nodes copies = { 0 };

	vec_each(call, &driver->registrations) {
		const struct node *function = node_holder(*call);

		node_walk(node, function)
			if (node_is(node, NODE_ASSIGN, "=") && !node_kid(node, 0)->local &&
			    node_is(node_last(node), NODE_MEMBER, "type") &&
			    str_eq(program_owner(&ctx->program, node_last(node)), "pmu"))
				nodes_add(ctx->arena, &copies, node_kid(node, 0));
	}
	return copies;
}

static const struct node *owner_record(const struct driver *driver)
{
	vec_each(write, &driver->behaviour->for_cpu.writes) {
		const struct node *value = node_last((*write)->parent);

		if (!node_is(*write, NODE_MEMBER, "cpu"))
			continue;
		if (node_calls(value, "cpumask_first cpumask_any"))
			value = node_bare(node_argument(value, 0));
		if (node_is(value, NODE_MEMBER, NULL) ||
		    (node_is(value, NODE_NAME, NULL) && !value->local))
			return value;
	}
	return NULL;
}

struct init_behaviour *init_observe(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct init_behaviour *behaviour = arena_make(ctx->arena, struct init_behaviour);
	struct nodes code;
	struct driver self = *driver;
	unsigned int types;

	if (!driver->init)
		return behaviour;
	self.behaviour = behaviour;
	behaviour->init = driver->init;
	behaviour->type_copies = type_copies(ctx, driver);
	behaviour->usual = behaviour->registered = registered_type(ctx, driver);
	behaviour->context = context_of(ctx, driver);
	code = program_reach(&ctx->program, behaviour->init);
	types = named_types(&ctx->program, &code) | 1U << behaviour->registered |
		1U << TYPE_FOREIGN;
	for (int type = 0; type < TYPES; type++)
		if (types & 1U << type)
			behaviour->outcomes[type] =
				init_run_case(ctx, &self, (struct init_case){ .type = type });
	for (int type = 0; type < TYPE_MAX && !behaviour->outcomes[behaviour->usual].accepts;
	     type++)
		if (behaviour->outcomes[type].accepts)
			behaviour->usual = type;
	behaviour->for_cpu =
		init_run_case(ctx, &self, (struct init_case){ behaviour->usual, .target = ON_CPU });
	behaviour->takes_tasks =
		behaviour->context != CONTEXT_INVALID &&
		init_run_case(ctx, &self, (struct init_case){ behaviour->usual, .target = ON_TASK })
			.accepts;
	behaviour->per_cpu =
		nodes_find(&driver->code, NODE_CALL,
			   "this_cpu_* __this_cpu_* raw_cpu_* per_cpu* get_cpu* smp_processor_id");
	behaviour->scarce = runs_out(ctx, driver);
	behaviour->system = is_system(ctx, &self);
	behaviour->owner = owner_record(&self);
	behaviour->hotplugs = hotplugs_find(ctx, driver);
	return behaviour;
}
