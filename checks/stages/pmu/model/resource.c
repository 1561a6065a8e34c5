// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/model/resource.h"

#include "base/str.h"
#include "stages/pmu/model/hotplug.h"

#define FIRST_NAMED_STATE 3

uint32_t resource_state(struct held_resources *resources, const struct node *call)
{
	const struct node *state = node_argument(call, 0);
	size_t index = 0;

	if (!node_is(state, NODE_NAME, NULL) || !str_starts(state->text, "CPUHP_") ||
	    str_ends(state->text, "_DYN"))
		return HELD_DYNAMIC_STATE;
	strv_push_unique(resources->ctx->arena, &resources->states, state->text);
	while (!str_eq(resources->states.at[index], state->text))
		index++;
	index += FIRST_NAMED_STATE;
	return index < HELD_KINDS ? 1U << index : HELD_DYNAMIC_STATE;
}

struct usage usage_of_call(struct held_resources *resources, const struct node *call)
{
	if (node_calls(call, "perf_pmu_register"))
		return (struct usage){ .takes = HELD_PMU };
	if (node_calls(call, "perf_pmu_unregister"))
		return (struct usage){ .gives = HELD_PMU };
	if (node_calls(call, "cpuhp_state_add_instance*"))
		return (struct usage){ .takes = HELD_INSTANCE };
	if (node_calls(call, "cpuhp_state_remove_instance*"))
		return (struct usage){ .gives = HELD_INSTANCE };
	if (node_calls(call, SETUP_STATE))
		return (struct usage){ .takes = resource_state(resources, call) };
	if (node_calls(call, "cpuhp_remove_state* cpuhp_remove_multi_state")) {
		uint32_t bit = resource_state(resources, call);

		/* A variable may hold any state. */
		return (struct usage){ .gives = bit == HELD_DYNAMIC_STATE ? HELD_STATES : bit };
	}
	return (struct usage){ 0 };
}

struct usage usage_within(struct held_resources *resources, const struct node *node)
{
	struct arena *arena = resources->ctx->arena;
	const char *key = arena_printf(arena, "%p", (const void *)node);
	struct usage *total = map_get(&resources->known, key);
	struct nodes code;

	if (total)
		return *total;
	total = arena_make(arena, struct usage);
	code = program_reach(&resources->ctx->program, node);
	vec_each(root, &code) {
		node_walk(part, *root) {
			struct usage usage = usage_of_call(resources, part);

			total->takes |= usage.takes;
			total->gives |= usage.gives;
		}
	}
	map_put(arena, &resources->known, key, total);
	return *total;
}

const char *resource_name(uint32_t bit)
{
	if (bit == HELD_PMU)
		return "the PMU";
	return bit == HELD_INSTANCE ? "the hotplug instance" : "the hotplug state";
}

const char *resource_rule(uint32_t bit)
{
	return bit == HELD_PMU ? "register-leak" : "hotplug-leak";
}
