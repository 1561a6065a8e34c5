// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/qemu.h"

#include <stdlib.h>

#include "base/str.h"

#define MAX_TIMEOUT 86400

/* Races need a checker to show up, so the long run is spent where there is one. */
#define DEBUG_CYCLES 200
#define QUICK_CYCLES 20

struct board {
	const char *arch, *program, *machine, *cpu, *parameters;
};

/* The uncore driver gives up under a hypervisor. The timer checks of x86 fail on a busy host. */
static const struct board boards[] = {
	{ "x86_64", "qemu-system-x86_64", "pc", "Nehalem,-hypervisor",
	  "console=ttyS0 earlyprintk=serial no_timer_check tsc=reliable" },
	{ "arm64", "qemu-system-aarch64", "virt", "cortex-a57", "console=ttyAMA0 earlycon" },
};

static const struct {
	const char *name, *parameters;
} machines[MACHINES] = {
	[MACHINE_PLAIN] = { "plain", "" },
	[MACHINE_MODEL] = { "model",
			    "slab_nomerge intel_uncore.model=1 intel_uncore.model_bits=28" },
	[MACHINE_REDZONE] = { "redzone", "slub_debug=FZPU,perf_event maxcpus=3" },
};

/*
 * Any oops ends the boot at once. The guest writes TAP to the log, which must not be
 * rate-limited. Expedited RCU and the rest only save time.
 */
static const char common_parameters[] =
	"panic=-1 oops=panic loglevel=7 printk.time=1 printk.devkmsg=on no_console_suspend "
	"rcupdate.rcu_expedited=1 "
	"nokaslr mitigations=off";

static const char *const clocks[][5] = {
	[COUNTED] = { "-accel", "tcg", "-icount", "shift=0,sleep=off" },
	[COUNTED_SLOW] = { "-accel", "tcg", "-icount", "shift=3,sleep=off" },
	[HOST_SERIAL] = { "-accel", "tcg,thread=single" },
	[HOST_PARALLEL] = { "-accel", "tcg,thread=multi" },
};

static const struct board *board_of(const struct arch *arch)
{
	for (size_t i = 0; i < ARRAY_SIZE(boards); i++)
		if (str_eq(boards[i].arch, arch->name))
			return &boards[i];
	return NULL;
}

const char *qemu_program(const struct arch *arch)
{
	const struct board *board = board_of(arch);

	return board ? board->program : NULL;
}

bool qemu_timeout(unsigned int *seconds, struct error *err)
{
	const char *setting = getenv("PERFVET_BOOT_TIMEOUT");
	uint64_t value = *seconds;

	if (setting && *setting && (!str_to_u64(setting, &value) || !value || value > MAX_TIMEOUT))
		return error_set(err, "PERFVET_BOOT_TIMEOUT is '%s'; give 1 to %d seconds", setting,
				 MAX_TIMEOUT);
	*seconds = (unsigned int)value;
	return true;
}

const char *machine_name(enum machine machine)
{
	return machines[machine].name;
}

struct strv qemu_command(struct arena *arena, const struct arch *arch, const struct boot_plan *plan,
			 enum machine machine)
{
	const struct board *board = board_of(arch);
	struct strv argv = { 0 }, names = { 0 };

	vec_each(scenario, &plan->machines[machine])
		strv_push(arena, &names, (*scenario)->name);
	strv_add(arena, &argv, board->program, "-nodefaults", "-no-user-config", "-no-reboot");
	strv_push_all(arena, &argv, clocks[plan->clock]);
	strv_add(arena, &argv, "-machine", board->machine, "-cpu", board->cpu, "-smp",
		 "4,sockets=2,cores=2,threads=1", "-m", "512");
	strv_add(arena, &argv, "-nic", "none", "-display", "none", "-serial", "stdio");
	strv_add(arena, &argv, "-kernel", QEMU_IMAGE, "-initrd", QEMU_INITRAMFS, "-append",
		 arena_printf(arena, "%s %s %s cycles=%d scenarios=%s", board->parameters,
			      common_parameters, machines[machine].parameters,
			      plan->debug ? DEBUG_CYCLES : QUICK_CYCLES,
			      strv_join(arena, &names, ",")));
	return argv;
}
