// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/plan.h"

#include <string.h>

#include "base/str.h"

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

bool config_has(const char *config, const char *option)
{
	SCRATCH(scratch);
	const char *line = arena_printf(scratch, "\nCONFIG_%s=y", option);

	return str_starts(config, line + 1) || strstr(config, line);
}

static const char *lacking(struct arena *arena, const char *config, const char *needs)
{
	struct strv options = str_split(arena, needs, " "), missing = { 0 };

	vec_each(option, &options)
		if (!config_has(config, *option))
			strv_push(arena, &missing, arena_printf(arena, "CONFIG_%s=y", *option));
	return missing.n ? arena_printf(arena, "needs %s", strv_join(arena, &missing, ", ")) : NULL;
}

static const char *foreign(const struct scenario *scenario, bool x86)
{
	if (scenario->traits & (x86 ? ARM_ONLY : X86_ONLY))
		return x86 ? "needs the target arm64" : "needs the target x86_64";
	return NULL;
}

static bool is_chosen(const struct scenario *scenario, bool x86, bool all, const struct strv *only)
{
	if (only->n)
		return strv_has(only, scenario->name);
	return all || (scenario->traits & STOCK && !foreign(scenario, x86));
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

bool plan_make(struct arena *arena, const struct arch *arch, const char *config, bool all,
	       const struct strv *only, struct plan *plan, struct error *err)
{
	bool x86 = str_eq(arch->name, "x86_64");

	vec_each(name, only)
		if (!scenario_find(*name))
			return error_set(
				err, "there is no scenario '%s'; see 'perfvet boot --list'", *name);
	*plan = (struct plan){
		.unbootable = lacking(arena, config, x86 ? X86_NEEDS : ARM_NEEDS),
		.debug = config_has(config, "PROVE_LOCKING") || config_has(config, "KASAN"),
	};
	plan->clock = choose_clock(config, x86, plan->debug);
	for (size_t i = 0; i < ARRAY_SIZE(scenarios); i++) {
		const struct scenario *scenario = &scenarios[i];
		const char *why = foreign(scenario, x86);

		if (!is_chosen(scenario, x86, all, only))
			continue;
		if (!why)
			why = lacking(arena, config, scenario->needs);
		if (why)
			vec_push(arena, &plan->excused, ((struct excuse){ scenario, why }));
		else
			vec_push(arena, &plan->machines[scenario->machine], scenario);
	}
	return true;
}
