// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/plan.h"

#include <string.h>

#include "base/str.h"
#include "tree/dotconfig.h"

#define BOOT_NEEDS "PERF_EVENTS BLK_DEV_INITRD BINFMT_ELF PRINTK DEVTMPFS PROC_FS SYSCTL SYSFS SMP "
#define X86_NEEDS BOOT_NEEDS "SERIAL_8250_CONSOLE ACPI"
#define ARM_NEEDS BOOT_NEEDS "SERIAL_AMBA_PL011_CONSOLE"

#define ENTRY(name, function, machine, traits, needs, title) \
	{ name, title, MACHINE_##machine, traits, needs },
static const struct scenario scenarios[] = { SCENARIOS(ENTRY) };

const struct scenario *scenario_at(size_t index)
{
	return index < ARRAY_SIZE(scenarios) ? &scenarios[index] : NULL;
}

const struct scenario *scenario_find(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(scenarios); i++)
		if (str_eq(scenarios[i].name, name))
			return &scenarios[i];
	return NULL;
}

static const char *lacking(struct arena *arena, const struct map *config, const char *needs)
{
	struct strv options = str_split(arena, needs, " "), missing = { 0 };

	vec_each(option, &options) {
		const char *symbol = arena_printf(arena, "CONFIG_%s", *option);

		if (!dotconfig_builtin(config, symbol))
			strv_pushf(arena, &missing, "%s=y", symbol);
	}
	return missing.n ? arena_printf(arena, "needs %s", strv_join(arena, &missing, ", ")) : NULL;
}

static const char *foreign(const struct scenario *scenario, bool x86)
{
	if (scenario->traits & (x86 ? ARM_ONLY : X86_ONLY))
		return x86 ? "needs the target arm64" : "needs the target x86_64";
	return NULL;
}

static bool is_chosen(const struct scenario *scenario, bool x86, const struct boot_request *request)
{
	if (request->only.n)
		return strv_has(&request->only, scenario->name);
	return request->all || request->series_too || strv_has(&request->fixes, scenario->name) ||
	       (scenario->traits & STOCK && !foreign(scenario, x86));
}

/* A series that turns CONFIG_HOTPLUG_CPU off must not keep "boot all" by running fewer scenarios. */
static enum cause option_off_cause(const struct scenario *scenario,
				   const struct boot_request *request)
{
	bool other_config =
		scenario->traits & EXTRA_CONFIG ||
		(scenario->traits & DEBUG_CONFIG && request->target->kind != CONFIG_DEBUG);

	return request->all && !other_config ? CAUSE_NO_CONFIG : CAUSE_OTHER_CONFIG;
}

/*
 * On the host's clock, a busy host leaves a debug kernel no time between its ticks. But
 * before 6.5, x86 waits for a new CPU in a loop without PAUSE, and on a counted clock
 * QEMU 7 then never turns to that CPU.
 */
static enum clock choose_clock(const char *config, bool x86, bool debug)
{
	const char *header = strstr(config, "# Linux/");
	const char *release = header ? strchr(header + strlen("# "), ' ') : NULL;

	if (x86 && release && strverscmp(release, " 6.5") < 0)
		return HOST_SERIAL;
	return x86 && !debug ? COUNTED_SLOW : COUNTED;
}

bool boot_plan_make(struct arena *arena, const struct boot_request *request,
		    const char *config_text, struct boot_plan *plan, struct error *err)
{
	struct map config = dotconfig_parse(arena, config_text);
	bool x86 = str_eq(request->target->arch->name, "x86_64");

	vec_each(name, &request->only)
		if (!scenario_find(*name))
			return error_set(
				err, "there is no scenario '%s'; see 'perfvet boot --list'", *name);
	*plan = (struct boot_plan){
		.unbootable = lacking(arena, &config, x86 ? X86_NEEDS : ARM_NEEDS),
		.debug = dotconfig_builtin(&config, "CONFIG_PROVE_LOCKING") ||
			 dotconfig_builtin(&config, "CONFIG_KASAN"),
	};
	plan->clock =
		request->parallel ? HOST_PARALLEL : choose_clock(config_text, x86, plan->debug);
	for (size_t i = 0; i < ARRAY_SIZE(scenarios); i++) {
		const struct scenario *scenario = &scenarios[i];
		struct skipped_scenario skip = { scenario, CAUSE_OTHER_CONFIG,
						 foreign(scenario, x86) };

		if (!is_chosen(scenario, x86, request))
			continue;
		if (!skip.why) {
			skip.cause = option_off_cause(scenario, request);
			skip.why = lacking(arena, &config, scenario->needs);
		}
		if (skip.why)
			vec_push(arena, &plan->skipped, skip);
		else
			vec_push(arena, &plan->machines[scenario->machine], scenario);
	}
	return true;
}
