/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Targets: an architecture with a config, as --target names them.
 */
#ifndef PERFVET_KBUILD_TARGET_H
#define PERFVET_KBUILD_TARGET_H

#include "base/error.h"

struct arch {
	const char *name; /* ours, which is also kbuild's ARCH= */
	const char *folder; /* below arch/ */
	const char *triplet; /* of Debian's compiler */
	const char *image; /* what boots, in the object tree; NULL if perfvet boots none */
	unsigned int bits;
};

enum config_kind {
	CONFIG_SMALL,
	CONFIG_DEBUG,
	CONFIG_DEFAULT,
	CONFIG_ALL_MODULES,
	CONFIG_MINIMAL,
	CONFIG_FILE
};

struct target {
	const char *name; /* "x86_64", "arm64:debug" */
	const struct arch *arch;
	enum config_kind kind;
	const char *config; /* the make target for CONFIG_DEFAULT, the path for CONFIG_FILE */
	bool clang; /* whatever compiler the user has named */
};

/* NULL past the end, or for an unknown name. */
const struct arch *arch_at(size_t index);
const struct arch *arch_find(const char *name);
/* "" where the host's compiler serves, else a prefix such as "aarch64-linux-gnu-". */
const char *arch_cross_prefix(struct arena *arena, const struct arch *arch);

/* Whether its config is one of ci/targets/, which have all that the guest needs. */
bool target_is_ours(const struct target *target);
struct target *target_parse(struct arena *arena, const char *spec, struct error *err);

#endif
