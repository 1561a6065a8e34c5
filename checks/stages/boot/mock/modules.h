/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Builds the mock, and a driver against it, as modules of the mock's kernel. The driver's source is
 * compiled as it is: its accessors come from another header, and the linker sends its calls to the
 * hooks.
 */
#ifndef PERFVET_STAGES_BOOT_MOCK_MODULES_H
#define PERFVET_STAGES_BOOT_MOCK_MODULES_H

#include "kbuild/external.h"
#include "stages/boot/mock/subject.h"

/* These fill in @modules for external_build(). */
bool modules_of_mock(struct arena *arena, struct external_modules *modules, struct error *err);
bool modules_of_driver(struct arena *arena, const struct view *view,
		       const struct mock_subject *subject, struct external_modules *modules,
		       struct error *err);

#endif
