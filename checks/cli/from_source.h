/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What show, diff and footprint share when they work from a kernel's source: its structs without
 * and with a series, and their paths.
 */
#ifndef PERFVET_CLI_FROM_SOURCE_H
#define PERFVET_CLI_FROM_SOURCE_H

#include "cli/args.h"
#include "cli/confine.h"
#include "finding/result.h"
#include "types/object.h"

/* clang-format off */
#define SOURCE_FLAGS \
	{ "kernel", "SRC", "a folder, checkout or tarball; latest, or X.Y (default 6.12)", 0, false }, \
	{ "series", "S", "apply this first: a patch, mbox, folder or git range", 0, true }, \
	{ "sandbox", NULL, SANDBOX_HELP, 0, false }, \
	{ "no-sandbox", NULL, NO_SANDBOX_HELP, 0, false }
/* clang-format on */

struct source_structs {
	struct arena *arena;
	const struct args *args;
	struct strv names; /* none: those that the series edits */
	bool compares; /* the base is measured too */
	bool with_paths;

	struct map before; /* by name: the snapshot of the base, if it has the struct */
	struct map after; /* by name: a struct resolved_type */
	unsigned int line_size;
	struct result *result; /* of the paths */
};

/* Whether the flags name a source, and so the operands no object. */
bool source_is_named(const struct args *args);
/* Fills in @structs from .before on. */
bool source_structs_read(struct source_structs *structs, struct error *err);
/* False, with the reason, if some path was not traced. */
bool source_paths_complete(const struct source_structs *structs, struct error *err);

#endif
