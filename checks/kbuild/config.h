/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A target's .config: a starting point, a fragment on top, then olddefconfig.
 * Private to kbuild/, which offers kbuild_configure() and kbuild_config().
 */
#ifndef PERFVET_KBUILD_CONFIG_H
#define PERFVET_KBUILD_CONFIG_H

#include "kbuild/kbuild.h"

/* The lines of ci/targets/ that belong to @target, then @extra. */
char *config_fragment(struct arena *arena, const struct target *target, const struct strv *extra,
		      struct error *err);
/* Puts the configured .config into the object tree, if it is not there. */
bool config_install(struct kbuild *kbuild, struct error *err);

#endif
