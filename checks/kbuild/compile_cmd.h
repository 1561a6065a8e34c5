/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Recipes: whether a config builds a file, and kbuild's own command for it. With
 * them perfvet starts the compiler and sparse itself, and saves seconds of make.
 */
#ifndef PERFVET_KBUILD_COMPILE_CMD_H
#define PERFVET_KBUILD_COMPILE_CMD_H

#include "kbuild/kbuild.h"

struct recipe {
	const char *file; /* relative to the kernel root */
	struct strv compiler;
	struct strv flags; /* with W=1; without -Werror and the dependency file */
	struct strv checker_flags;
	struct strv module; /* the objects of its module; none if it is built in */
	struct strv doc_check; /* kernel-doc's command without the file; may be empty */
};

/* Prepares the tree, and asks kbuild about those of @files that it has not been asked about. */
bool recipe_survey(struct kbuild *kbuild, const struct strv *files, struct error *err);
/* After a survey; NULL if the config leaves @file out. It lasts until the next survey. */
const struct recipe *recipe_of(const struct kbuild *kbuild, const char *file);
/* The compiler and the flags. */
struct strv recipe_command(struct arena *arena, const struct recipe *recipe);

/* A short cut that needs no prepared tree: whether the Makefiles plainly leave @file out. */
bool recipe_ruled_out(struct kbuild *kbuild, const char *file);

#endif
