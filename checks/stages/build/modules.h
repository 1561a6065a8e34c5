/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Puts the objects that were compiled, with the rest of their modules, before modpost.
 */
#ifndef PERFVET_STAGES_BUILD_MODULES_H
#define PERFVET_STAGES_BUILD_MODULES_H

#include "stages/build/symbols.h"

/* Its .units have been run. Those that made an object are checked. */
bool modules_check(struct symbol_check *check, struct error *err);

#endif
