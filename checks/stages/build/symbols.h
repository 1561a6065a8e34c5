/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What only a whole link would refuse: a symbol that the config does not build or export, or that
 * a later patch defines, and 64-bit division on a 32-bit machine.
 *
 * Macros can make up a symbol's name and its export, so a symbol is reported only if the file that
 * defines it is found, or if the name is the series' own.
 */
#ifndef PERFVET_STAGES_BUILD_SYMBOLS_H
#define PERFVET_STAGES_BUILD_SYMBOLS_H

#include "kbuild/tool_findings.h"
#include "stages/build/providers.h"

struct symbol_check {
	struct tool_findings *found;
	struct providers providers;
	struct cache *cache;
	struct view tip; /* is searched too, for what a later patch defines */
	const struct units *units; /* all that were compiled */
	struct strv
		init_files; /* takes the files whose __init or __exit code built-in code newly needs */
};

/* Adds what the findings at any patch can depend on of the tip. */
void symbols_hash(const struct view *tip, struct hasher *hasher);
/* Adds to @symvers, by their names, the lines of Module.symvers that @unit's module needs. */
bool symbols_check(struct symbol_check *check, const struct unit *unit, struct map *symvers,
		   struct error *err);

#endif
