/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A patch taints a build if it changes something that the build runs: a script, a host program,
 * or a Makefile or Kconfig file in more than its plain lists. Such a build could write anything,
 * so what it makes serves only those that have the same changes. Private to kbuild/.
 */
#ifndef PERFVET_KBUILD_TAINT_H
#define PERFVET_KBUILD_TAINT_H

#include "kbuild/objtree.h"

struct taint {
	struct strv changes; /* one for each file that taints */
	struct overlay rest; /* the other files */
};

const struct taint *taint_of(struct kbuild *kbuild);

/* The name, in the cache, of a result that this patch's build has made. */
struct digest taint_key(struct kbuild *kbuild, const struct digest *key);
/* cache_get() of that, else of what an untainted build has made. */
char *taint_get(struct arena *arena, struct kbuild *kbuild, const struct digest *key, size_t *size);
json_t *taint_get_json(struct arena *arena, struct kbuild *kbuild, const struct digest *key);
void taint_put(struct kbuild *kbuild, const struct digest *key, const void *data, size_t size);
void taint_put_json(struct kbuild *kbuild, const struct digest *key, const json_t *value);

/*
 * The same tree without the changes that taint. The bulk of the work is done there first, so that
 * it can be kept for every series. A failure is no error, as the series may need those changes.
 */
struct kbuild *taint_removed(struct kbuild *kbuild);

#endif
