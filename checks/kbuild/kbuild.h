/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An object tree: one target and toolchain in one workspace. It follows the
 * workspace from patch to patch, and calls make only when an input of the config
 * or of the generated headers has changed.
 */
#ifndef PERFVET_KBUILD_KBUILD_H
#define PERFVET_KBUILD_KBUILD_H

#include "base/map.h"
#include "base/proc.h"
#include "kbuild/probe.h"
#include "kbuild/toolchain.h"
#include "kbuild/workspace.h"
#include "tree/paths.h"

/* See taint.h. */
struct taint {
	struct strv changes; /* one for each file that taints */
	struct overlay rest; /* the other files */
};

struct kbuild {
	struct arena *arena;
	struct workspace *workspace;
	const struct target *target;
	struct toolchain toolchain;
	const char *fragment; /* config lines, laid over the target's starting config */
	struct digest id; /* of all the above and the base; not of the patch */
	const char *name; /* of its folder */

	const char *dir; /* NULL until it is needed */
	json_t *stamp; /* what the folder was last made from */
	const char *failure; /* make's output, if the last step failed because make did */
	struct digest failed_state;
	struct map taints; /* by the digest of the overlay */
	struct map *host_sources; /* of the base; NULL until it is needed */

	struct arena *config_arena;
	struct digest config_key;
	const char *config_text;
	struct map config; /* symbol -> value */
	struct strv dropped; /* lines of the fragment that Kconfig did not keep */
	struct strv unmet; /* options that are selected without what they depend on */

	struct arena *memo_arena; /* for what holds until make next runs */
	struct map prepare_inputs, recipes, digests, input_lists;
	size_t changes_seen;
	const char *release;
};

/* @extra are config lines on top of the target's own. Touches nothing on disk. */
struct kbuild *kbuild_new(struct arena *arena, struct workspace *workspace,
			  const struct target *target, bool primary, const struct strv *extra,
			  struct error *err);

/* Each works on the workspace's present view, and is cheap when there is nothing to do. */
bool kbuild_configure(struct kbuild *kbuild, struct error *err);
bool kbuild_prepare(struct kbuild *kbuild, struct error *err);
/* Whether kbuild would run $CHECK. Newer kernels carry on without one that is too old. */
bool kbuild_accepts_checker(struct kbuild *kbuild, bool *accepts, struct error *err);

/* Starts a key with this tree and the present patch. */
void kbuild_hash_state(const struct kbuild *kbuild, struct hasher *hasher, const char *domain);

#endif
