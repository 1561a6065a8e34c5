/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Functions that the compiler knows, and that no file of the kernel need define.
 */
#ifndef PERFVET_IR_BUILTIN_H
#define PERFVET_IR_BUILTIN_H

#include <stdbool.h>

struct ir_builtin {
	const char *name; /* without "__builtin_"; only its start, if it ends in "_" */
	/* For each argument: 'r' or 'w' for a pointer, 'n' for their number of bytes, else '-'. */
	const char *access;
	bool copies; /* it returns its first argument */
};

/* NULL for any other function. */
const struct ir_builtin *ir_builtin_named(const char *name);

#endif
