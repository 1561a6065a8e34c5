/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a driver's set-up holds: its registered PMU, hotplug states and instances,
 * as bits, and which calls take and give back each.
 */
#ifndef PERFVET_STAGES_PMU_MODEL_RESOURCE_H
#define PERFVET_STAGES_PMU_MODEL_RESOURCE_H

#include "stages/pmu/ctx.h"

#define HELD_PMU (1U << 0)
#define HELD_INSTANCE (1U << 1)
#define HELD_DYNAMIC_STATE (1U << 2) /* each state with a constant name has a higher bit */
#define HELD_KINDS 16
#define HELD_ANY ((1U << HELD_KINDS) - 1)
#define HELD_STATES (HELD_ANY & ~(HELD_PMU | HELD_INSTANCE))

struct usage {
	uint32_t takes, gives;
};

struct held_resources {
	struct pmu_ctx *ctx;
	struct strv states;
	struct map known;
};

/* The bit of the state that a call of cpuhp_*() names. */
uint32_t resource_state(struct held_resources *resources, const struct node *call);
/* Of one call of the kernel's. */
struct usage usage_of_call(struct held_resources *resources, const struct node *call);
/* Of all that @node, a function or any part of one, can run. @node may be NULL. */
struct usage usage_within(struct held_resources *resources, const struct node *node);
/* For one bit: "the hotplug state", and the rule that its leak breaks. */
const char *resource_name(uint32_t bit);
const char *resource_rule(uint32_t bit);

#endif
