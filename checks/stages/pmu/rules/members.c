// SPDX-License-Identifier: GPL-2.0-only
/* The members that a struct pmu must set. */
#include "base/str.h"
#include "stages/pmu/model/declared.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "pmu-module",
		.severity = SEVERITY_ERROR,
		.flags = RULE_MISSING_CODE,
		.summary = "A PMU in modular code has no .module",
		.harm = "The core pins .module for as long as an event is open. Without it the "
			"module can be unloaded, and the next callback jumps into freed memory. "
			"Where unregistering revokes the open events, it is a note, unless the "
			"PMU has an AUX buffer or event_unmapped.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.module = THIS_MODULE,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set .module to THIS_MODULE.",
	},
	{
		.id = "pmu-parent",
		.severity = SEVERITY_NOTE,
		.flags = RULE_MISSING_CODE,
		.summary = "A device's PMU has no .parent",
		.harm = "The PMU's device appears at the top of /sys/devices, where tools "
			"cannot tell which hardware it measures.",
		.bad = "demo->pmu = (struct pmu) {\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "demo->pmu = (struct pmu) {\n"
			"\t.parent = &pdev->dev,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set .parent to the device that was probed.",
	},
	{
		.id = "pmu-callback",
		.severity = SEVERITY_ERROR,
		.flags = RULE_MISSING_CODE,
		.summary = "A callback that the core calls unconditionally is missing",
		.harm = "The core calls add, del, start, stop and read without a test for NULL, "
			"so a user who opens or reads an event can crash the kernel. A core that "
			"throttles whole groups calls start and stop for any event that is "
			"grouped with a sampling one. An older core calls them only for sampling "
			"events and traces: there, for a PMU that has neither, it is a note.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.add = demo_add,\n"
		       "\t.del = demo_del,\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.add = demo_add,\n"
			"\t.del = demo_del,\n"
			"\t.start = demo_start,\n"
			"\t.stop = demo_stop,\n"
			"\t.read = demo_read,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Supply the callback, even if it is empty.",
	},
};

#define DEVICES "device platform_device pci_dev amba_device acpi_device auxiliary_device"

static bool takes_device(const struct node *function)
{
	vec_each(parameter, &function->kids)
		if ((*parameter)->kind == NODE_VARIABLE && (*parameter)->tag &&
		    name_in((*parameter)->tag, DEVICES))
			return function->kind == NODE_FUNCTION;
	return false;
}

static bool belongs_to_device(struct pmu_ctx *ctx, const struct driver *driver)
{
	vec_each(call, &driver->registrations) {
		vec_each(top, &(*call)->file->top) {
			struct nodes code;

			if (!takes_device(*top))
				continue;
			code = program_reach_handed(&ctx->program, *top);
			if (nodes_has(&code, node_holder(*call)))
				return true;
		}
	}
	return false;
}

static bool lacks(const struct pmu_ctx *ctx, const struct driver *driver, const char *member)
{
	return strv_has(&ctx->features.members, member) && !driver_store(driver, member);
}

/*
 * The core calls start and stop for sampling events and traces. One that throttles whole
 * groups calls them for any event, since a sampling software event can join any group.
 */
static bool is_restarted(struct pmu_ctx *ctx, const struct driver *driver)
{
	const struct init_case sampling = { driver->behaviour->usual, .sampling = true };

	return ctx->features.throttles_groups || !driver->behaviour->init ||
	       driver_store(driver, "setup_aux") ||
	       (!pmu_declares(ctx, driver, "PERF_PMU_CAP_NO_INTERRUPT") &&
		init_run_case(ctx, driver, sampling).accepts);
}

/* An AUX buffer keeps free_aux after its event is revoked, and event_unmapped forbids revoking. */
static bool unloading_revokes(const struct pmu_ctx *ctx, const struct driver *driver)
{
	return ctx->features.revokes && !driver_store(driver, "setup_aux") &&
	       !driver_store(driver, "event_unmapped");
}

static void check_members(struct pmu_ctx *ctx, const struct driver *driver)
{
	if (lacks(ctx, driver, "module") && file_is_modular(ctx->sources, driver->site->file->path))
		declared_emit(ctx, driver,
			      (struct pmu_report){
				      "pmu-module", .as_note = unloading_revokes(ctx, driver),
				      .fix = edit_add_member(ctx->arena, driver->site, "module",
							     "THIS_MODULE") },
			      "this PMU can be in a module, but has no .module to keep it loaded");
	if (lacks(ctx, driver, "parent") && belongs_to_device(ctx, driver))
		declared_emit(ctx, driver, (struct pmu_report){ .rule = "pmu-parent" },
			      "this PMU belongs to a device, but has no .parent");
}

static void check_required(struct pmu_ctx *ctx, const struct driver *driver)
{
	static const char *const required[] = { "add", "del", "start", "stop", "read" };

	for (size_t i = 0; i < ARRAY_SIZE(required); i++)
		if (lacks(ctx, driver, required[i]))
			pmu_emit(ctx,
				 (struct pmu_report){
					 "pmu-callback", driver->site, .key = required[i],
					 .as_note = name_in(required[i], "start stop") &&
						    !is_restarted(ctx, driver) },
				 "this PMU has no %s, which the core calls without a test",
				 required[i]);
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct drivers configs = driver_configs(ctx, driver), users = driver_users(ctx, driver);

	vec_each(config, &configs) {
		check_members(ctx, config);
		check_required(ctx, config);
	}
	vec_each(user, &users)
		check_members(ctx, user);
}

PMU_RULES(rules, .for_pmu = check_pmu)
