// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/model/declared.h"

#include "base/str.h"
#include "stages/pmu/model/init_behaviour.h"

struct drivers driver_configs(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct drivers configs = { 0 };

	vec_push(ctx->arena, &configs, *driver);
	vec_each(store, &driver->stores) {
		const struct ifdef *test = ifdef_open((*store)->ifdef, driver->config);

		/* Without MODULE, .module is not needed. */
		for (int value = 0; test && !strstr(test->test, "MODULE") && value < 2; value++)
			vec_push(ctx->arena, &configs,
				 driver_in_config(
					 ctx->arena, driver,
					 ifdef_new(ctx->arena, driver->config, test->test, value)));
	}
	return configs;
}

struct drivers driver_users(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct drivers users = { 0 };

	if (!driver->init || pmu_served_by_core(ctx, driver))
		return users;
	vec_each(call, &driver->registrations) {
		struct driver user = driver_variant(ctx->arena, driver, *call);

		if (user.registrations.n != driver->registrations.n)
			vec_push(ctx->arena, &users, user);
	}
	return users;
}

bool pmu_declares(struct pmu_ctx *ctx, const struct driver *driver, const char *capability)
{
	/* x86 needs the extended type only on a hybrid CPU, and sets it only there. */
	return !strv_has(&ctx->features.capabilities, capability) ||
	       (str_eq(capability, "PERF_PMU_CAP_EXTENDED_HW_TYPE") ?
			driver_has_capability(&ctx->program, driver, capability) :
			driver_always_has(&ctx->program, driver, capability));
}

bool pmu_served_by_core(const struct pmu_ctx *ctx, const struct driver *driver)
{
	int type = driver->behaviour->registered;

	return driver->site->file == ctx->program.core || type == TYPE_SOFTWARE ||
	       type == TYPE_TRACEPOINT || type == TYPE_BREAKPOINT;
}

bool pmu_delegates(struct pmu_ctx *ctx, const struct driver *driver)
{
	vec_each(function, &driver->code) {
		node_walk(node, *function)
			if (node_is(node, NODE_CALL, "") &&
			    program_passes(&ctx->program, node, "perf_event perf_event_attr pmu") &&
			    !program_targets(&ctx->program, node)->n)
				return true;
	}
	return false;
}

void declared_emit(struct pmu_ctx *ctx, const struct driver *driver, struct pmu_report report,
		   const char *message)
{
	report.at = driver->site;
	if (driver->place != driver->site) {
		if (pmu_emitted(ctx, &report))
			return;
		report.fix = (struct edits){ 0 };
	}
	report.at = driver->place;
	pmu_emit(ctx, report, "%s", message);
}
