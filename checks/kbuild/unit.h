/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One tool on one source file, with kbuild's flags. What it says is cached by its command and
 * the content of all that the file includes, unless it failed.
 */
#ifndef PERFVET_KBUILD_UNIT_H
#define PERFVET_KBUILD_UNIT_H

#include "kbuild/compile_cmd.h"

struct file_tool {
	/* Without the source and the output. Empty if kbuild has no such command. */
	struct strv (*argv)(struct arena *arena, const struct compile_cmd *cmd);
	const char *header; /* may be NULL: the text of one more file for -include */
	bool makes_object;
	const char *dump; /* may be NULL: a -fdump flag, whose text then stands for the object */
	bool in_tree; /* it is one of the kernel's scripts, which a patch may change */
	bool checker; /* like sparse, it exits with 1 after any message, and prints nothing else */
};

struct unit {
	const char *file;
	const struct file_tool *tool;

	bool left_out; /* by the config */
	const char *trouble; /* why the tool gave no answer; else NULL */
	bool failed; /* it refuses the code, and says why */
	const char *output; /* with paths relative to the kernel root */
	struct strv module; /* the objects of its module; none if it is built in */
	const char *module_name; /* "arm-cmn"; NULL likewise */
	/* If it made an object: */
	const char *object; /* a file, which goes with the arena */
	const json_t *undefined; /* the symbols that it needs: see kbuild/undefined.h */
};

struct units {
	struct unit *at;
	size_t n, cap;
};

/* Runs them in parallel, starting them in order. */
bool units_run(struct arena *arena, struct kbuild *kbuild, struct units *units, struct error *err);

#endif
