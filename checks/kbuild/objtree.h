/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The folder of a struct objtree, and running things in it. Private to kbuild/.
 *
 * The folder is sealed whenever make has finished, with the size and time of each
 * file. One whose seal is broken, by a killed run or by damage, starts afresh.
 *
 * Before a tainted build (taint.h) first uses the folder, a copy is set aside. That copy
 * comes back for any build that lacks one of those changes.
 */
#ifndef PERFVET_KBUILD_OBJTREE_H
#define PERFVET_KBUILD_OBJTREE_H

#include "base/proc.h"
#include "kbuild/kbuild.h"

#define SURVEY_MAKEFILE "ci/targets/survey.mk"
#define ENVIRONMENT_FILE "perfvet-environment"
/* The step of a stamp: the folder is ready for "make M=". */
#define MODULES_STAMP "modules"
/* Seconds, for one tool on one file. */
#define UNIT_TIMEOUT 900

struct objtree {
	struct arena *arena;
	struct cache *cache;
	const struct sandbox *sandbox;
	struct workspace *workspace;
	const struct target *target;
	struct toolchain toolchain;
	const char *fragment; /* config lines, laid over the target's starting config */
	struct digest id; /* of all the above; not of the base or the patch */
	const char *name; /* of its folder */
	struct map patches; /* the digest of an overlay -> struct kbuild */

	const char *dir; /* NULL until it is needed */
	json_t *stamp; /* what the folder was last made from */
	struct map *host_sources; /* of the base; NULL until it is needed */

	struct arena *config_arena;
	struct digest config_key;
	const struct kbuild *configured; /* the last that asked for .config */
	struct kconfig config;

	struct arena *memo_arena; /* for what holds until make next runs */
	const struct kbuild *prepared; /* the last that found the generated files right */
	struct map commands, digests, input_lists;
	size_t changes_seen;
	const char *release;
};

struct kbuild {
	struct objtree *obj;
	struct view view;
	const char *refusal;
	struct taint *taint; /* NULL until it is needed */
};

/* Syncs the workspace, and reads the stamp of a folder that has no taint but the view's. */
bool objtree_look(struct kbuild *kbuild, struct error *err);
/* The same, before anything runs there: the folder takes on the view's whole taint. */
bool objtree_open(struct kbuild *kbuild, struct error *err);
bool objtree_is_tainted(const struct kbuild *kbuild);
/* Stores the stamp, and seals. */
bool objtree_seal(struct kbuild *kbuild, struct error *err);
/* Drops what was remembered of generated files and compile commands. */
void objtree_forget(struct kbuild *kbuild);

/* Sets @proc to run in the folder, in the sandbox. It may write in @scratch too, unless NULL. */
void objtree_enter(struct arena *arena, const struct kbuild *kbuild, struct proc *proc,
		   const char *scratch);
/* sandbox_read() in the folder. */
char *objtree_read(struct arena *arena, const struct kbuild *kbuild, const char *name, size_t *size,
		   struct error *err);
/* Runs a make that is set up, and sets .refusal if it refuses the code. */
bool objtree_run_make(struct arena *arena, struct kbuild *kbuild, struct proc *make,
		      struct error *err);
/* The kernel's own Makefile, with the arguments in @make. */
bool objtree_make(struct arena *arena, struct kbuild *kbuild, struct proc *make, struct error *err);

/* Adds those files of the overlay that @counts picks. */
void objtree_hash_overlay(const struct kbuild *kbuild, struct hasher *hasher,
			  bool (*counts)(const struct kbuild *kbuild, const char *path));
bool objtree_stamped(const struct kbuild *kbuild, const char *step, const struct digest *key);
void objtree_stamp(struct kbuild *kbuild, const char *step, const struct digest *key);

/* Makes the paths in a tool's output relative to the kernel root. */
char *objtree_relative(struct arena *arena, const struct kbuild *kbuild, const char *text);

#endif
