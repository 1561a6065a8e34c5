/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What is known of a struct that a contract names, or why nothing is.
 */
#ifndef PERFVET_STAGES_LAYOUT_SUBJECT_H
#define PERFVET_STAGES_LAYOUT_SUBJECT_H

#include "types/object.h"

enum subject_state {
	SUBJECT_MISSING,
	SUBJECT_FOUND,
	SUBJECT_AMBIGUOUS,
	SUBJECT_LEFT_OUT, /* this target or config has no use for it */
	SUBJECT_UNREADABLE,
};

struct subject {
	enum subject_state state;
	const char *
		why; /* unless it was found; follows the struct's name, but for an unreadable one */
	const char *file; /* the kernel file that was compiled for it; may be NULL */
	const struct type *type;
	uint64_t align; /* 0 if unknown */
	const char *align_from;
	const char *source; /* "vmlinux", "probe" or "object" */
	struct object *object;
};

/* What an object has for a contract that names @file, which may be NULL. */
struct subject subject_in(struct arena *arena, struct object *object,
			  const struct definitions *definitions, const char *file);

#endif
