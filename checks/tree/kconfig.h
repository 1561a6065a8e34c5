/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the Kconfig files of one architecture say that an option needs. This only proposes a
 * config: Kconfig itself has the last word.
 */
#ifndef PERFVET_TREE_KCONFIG_H
#define PERFVET_TREE_KCONFIG_H

#include "tree/view.h"

/* @text without help, comments and blank lines: all that a .config can depend on. */
char *kconfig_without_help(struct arena *arena, const char *text);

struct kconfig_options;

/* Reads all that the top Kconfig file reaches with arch/@folder. Lives as long as @arena. */
struct kconfig_options *kconfig_read(struct arena *arena, const struct view *view,
				     const char *folder, unsigned int bits);

/*
 * Adds to @lines the fewest settings, such as "CONFIG_PCI=y", that make @condition true where
 * all else is off. @condition is written as in Kconfig. False if no settings can.
 */
bool kconfig_satisfy(struct arena *arena, const struct kconfig_options *options,
		     const char *condition, bool with_compile_test, struct strv *lines);

#endif
