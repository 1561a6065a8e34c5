/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The virtual machines: QEMU's command line, and the kernel's.
 */
#ifndef PERFVET_STAGES_BOOT_QEMU_H
#define PERFVET_STAGES_BOOT_QEMU_H

#include "stages/boot/plan.h"

/* The files that the command reads from its working directory. */
#define QEMU_IMAGE "image"
#define QEMU_INITRAMFS "initramfs"

/* NULL if perfvet boots no kernel of that architecture. */
const char *qemu_program(const struct arch *arch);
/* Replaces *@seconds, for which a guest may be silent, if $PERFVET_BOOT_TIMEOUT is set. */
bool qemu_timeout(unsigned int *seconds, struct error *err);
const char *machine_name(enum machine machine);
/* Boots @machine to run the scenarios that @plan has for it. The console is standard output. */
struct strv qemu_command(struct arena *arena, const struct arch *arch, const struct boot_plan *plan,
			 enum machine machine);

#endif
