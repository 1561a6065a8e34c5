/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Building a patch runs its Makefiles, so make, the compilers and QEMU run confined. This
 * says what they get: the toolchain, a few variables, and the folders of one job.
 */
#ifndef PERFVET_KBUILD_SANDBOX_H
#define PERFVET_KBUILD_SANDBOX_H

#include "base/digest.h"
#include "base/proc.h"

enum sandbox_wish { SANDBOX_IF_POSSIBLE, SANDBOX_REQUIRED, SANDBOX_OFF };

struct sandbox {
	enum jail_method method;
	const char *obstacle; /* why it is JAIL_NONE, unless that was wished for */
	bool trial; /* the base itself may hold a stranger's commits */
};

/* What one program needs, besides the system's programs and libraries. */
struct sandbox_needs {
	struct strv tools; /* globs: of names on $PATH, or of paths */
	struct strv flags; /* the user's own, for those tools; the paths in them are shown */
	struct strv readable, writable;
	const char *temp; /* its TMPDIR, and its HOME if confined; must exist */
};

/* Finds the best method that works here. Fails if there is none, and one is required. */
bool sandbox_open(struct arena *arena, enum sandbox_wish wish, struct sandbox *sandbox,
		  struct error *err);
/* What to tell the user of a run that is unconfined against their wish; else NULL. */
const char *sandbox_note(struct arena *arena, const struct sandbox *sandbox);
bool sandbox_confines(const struct sandbox *sandbox);
/* Such as "confined". Runs of different kinds share nothing that a build has made. */
const char *sandbox_kind(const struct sandbox *sandbox);
/* Adds that, and the paths that the user has let in. */
void sandbox_hash(const struct sandbox *sandbox, struct hasher *hasher);

/* Whether @setting, "NAME=value", is one that programs get from the user's environment. */
bool sandbox_inherits(const struct sandbox *sandbox, const char *setting);
/* Sets @proc to run inside. Its .env so far is kept. */
void sandbox_enter(struct arena *arena, const struct sandbox *sandbox, struct proc *proc,
		   const struct sandbox_needs *needs);

/* Reads a file that a patch or its build has made. Refuses a pipe, and a way out of @dir. */
char *sandbox_read(struct arena *arena, const char *dir, const char *name, size_t *size,
		   struct error *err);
/* The path of such a file, for a library that opens it itself. */
char *sandbox_file(struct arena *arena, const char *dir, const char *name, struct error *err);

#endif
