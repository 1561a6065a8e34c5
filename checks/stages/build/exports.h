/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What modpost or the linker would refuse, found without linking: a module's use of a
 * symbol that is not exported, and 64-bit division on a 32-bit machine.
 *
 * Macros can make up a symbol's name and its export, so a symbol is reported only
 * if a plain definition of it is found, and no export.
 */
#ifndef PERFVET_STAGES_BUILD_EXPORTS_H
#define PERFVET_STAGES_BUILD_EXPORTS_H

#include "kbuild/tool_findings.h"

struct exports;

/* Lives as long as @arena. @tip is searched too, for what a later patch defines. */
struct exports *exports_new(struct arena *arena, struct cache *cache, const struct view *tip);
/* Adds what the findings at any patch can depend on of the tip. */
void exports_hash(const struct exports *exports, struct hasher *hasher);
bool exports_check(struct exports *exports, struct tool_findings *found, const struct unit *unit,
		   struct error *err);

#endif
