/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The ways into a file that the driver core and the module loader use.
 */
#ifndef PERFVET_STAGES_PMU_MODEL_DEVICE_H
#define PERFVET_STAGES_PMU_MODEL_DEVICE_H

#include "stages/pmu/ctx.h"

#define DEFERS "devm_add_action devm_add_action_or_reset"

struct binding {
	const struct node *variable; /* a struct platform_driver, or the like */
	const struct node *probe, *remove; /* .remove may be NULL */
};

struct entry_points {
	VEC(struct binding) bindings;
	const struct node *init, *exit; /* of the module; may be NULL */
};

struct entry_points entry_points_of(struct pmu_ctx *ctx, const struct syntax *file);
/* The macro that makes @function run at boot or when its module is loaded; NULL if none does. */
const char *initcall_of(const struct node *function);
/* By its parameters: a device, an attribute and a buffer. */
bool is_show_or_store(const struct node *function);
/* Whether it is built in, and runs only at boot. */
bool runs_once(struct pmu_ctx *ctx, const struct node *function);
/* Whether @function is one that no code of its own file calls. */
bool is_entry_point(struct c_program *program, const struct node *function);

#endif
