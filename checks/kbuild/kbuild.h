/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A struct objtree is one target and toolchain in one workspace. A struct kbuild is that tree at
 * one patch. Whatever needs real files moves the workspace to its own patch, and calls make only
 * when an input of the config or of the generated headers has changed.
 */
#ifndef PERFVET_KBUILD_KBUILD_H
#define PERFVET_KBUILD_KBUILD_H

#include "base/map.h"
#include "kbuild/target.h"
#include "kbuild/toolchain.h"
#include "kbuild/workspace.h"
#include "tree/paths.h"

struct objtree;
struct kbuild;

/* @extra are config lines on top of the target's own. Touches nothing on disk. */
struct objtree *objtree_new(struct workspace *workspace, const struct target *target, bool primary,
			    const struct strv *extra, struct error *err);
const struct toolchain *objtree_toolchain(const struct objtree *obj);

/* The same overlay gives the same kbuild, which lives as long as the workspace. */
struct kbuild *kbuild_at(struct objtree *obj, const struct overlay *overlay);

/* Each is cheap when there is nothing to do. */
bool kbuild_configure(struct kbuild *kbuild, struct error *err);
bool kbuild_prepare(struct kbuild *kbuild, struct error *err);
/* Whether kbuild would run $CHECK. Newer kernels carry on without one that is too old. */
bool kbuild_accepts_checker(struct kbuild *kbuild, bool *accepts, struct error *err);

/*
 * make's output, once make has refused the code at this patch. A call that fails and leaves
 * this NULL has met a fault of the machine or of a tool.
 */
const char *kbuild_refusal(const struct kbuild *kbuild);

const struct target *kbuild_target(const struct kbuild *kbuild);
const struct view *kbuild_view(const struct kbuild *kbuild);
/* Adds the tree and the patch. */
void kbuild_hash(const struct kbuild *kbuild, struct hasher *hasher);

/* What Kconfig made of the target's config. */
struct kconfig {
	const char *text;
	struct map values; /* "CONFIG_SMP" -> "y" */
	struct strv dropped; /* lines of the fragment that it did not keep */
	struct strv unmet; /* options that are selected without what they depend on */
};

/* Configures first; NULL if that fails. Valid until the tree is used at another patch. */
const struct kconfig *kbuild_kconfig(const struct kbuild *kbuild);
/* The value of "CONFIG_SMP", such as "y"; NULL if it is not set. */
const char *kbuild_config(const struct kbuild *kbuild, const char *symbol);

/* Of a prepared tree: the folder of its source, and "6.12.122". */
const char *kbuild_source(const struct kbuild *kbuild);
const char *kbuild_release(const struct kbuild *kbuild);

#endif
