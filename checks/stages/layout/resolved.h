/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is known of a struct that a contract names, or why nothing is.
 */
#ifndef PERFVET_STAGES_LAYOUT_RESOLVED_H
#define PERFVET_STAGES_LAYOUT_RESOLVED_H

#include "types/object.h"

enum resolved_state {
	RESOLVED_MISSING,
	RESOLVED_FOUND,
	RESOLVED_AMBIGUOUS,
	RESOLVED_OTHER_ARCH,
	RESOLVED_LEFT_OUT, /* by the config */
	RESOLVED_PROBE_FAILED, /* the file that defines it does not compile */
	RESOLVED_UNREADABLE, /* the debug info is reduced or corrupt */
};

struct resolved_type {
	enum resolved_state state;
	/* Unless it was found. It follows the struct's name; for the last two states it stands alone. */
	const char *why;
	const char *file; /* the kernel file that was compiled for it; may be NULL */
	const struct type *type;
	uint64_t align; /* 0 if unknown */
	const char *align_from;
	const char *source; /* "vmlinux", "probe" or "object" */
	struct object *object;
};

/* What an object has for a contract that names @file, which may be NULL. */
struct resolved_type resolve_in_object(struct arena *arena, struct object *object,
				       const struct definitions *definitions, const char *file);

#endif
