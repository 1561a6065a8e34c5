/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Asks kbuild whether a config builds a file, and with which command. With that
 * perfvet starts the compiler and sparse itself, and saves seconds of make.
 */
#ifndef PERFVET_KBUILD_COMPILE_CMD_H
#define PERFVET_KBUILD_COMPILE_CMD_H

#include "kbuild/kbuild.h"

struct compile_cmd {
	const char *file; /* relative to the kernel root */
	struct strv compiler;
	struct strv flags; /* with W=1; without -Werror and the dependency file */
	struct strv checker_flags;
	struct strv module; /* the name of its module, then the objects; none if it is built in */
	struct strv doc_check; /* kernel-doc's command without the file; may be empty */

	/* Of a Makefile, instead of the above: */
	struct strv builds; /* its objects, folders and flags */
	struct strv missing; /* objects that make has no rule for, and folders without a Makefile */
};

/* Prepares the tree, and asks kbuild about those of @files that it has not been asked about. */
bool compile_cmds_query(struct kbuild *kbuild, const struct strv *files, struct error *err);
/* After a query; NULL if the config leaves @file out. It lasts until the next query. */
const struct compile_cmd *compile_cmd_of(const struct kbuild *kbuild, const char *file);
/* The compiler and the flags. */
struct strv compile_cmd_argv(struct arena *arena, const struct compile_cmd *cmd);

/* A short cut that needs no prepared tree: whether the Makefiles plainly leave @file out. */
bool kbuild_rules_out(struct kbuild *kbuild, const char *file);

#endif
