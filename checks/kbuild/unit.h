/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One tool on one source file, with kbuild's flags. Results are cached twice: by
 * patch, which needs no work tree, and by the content of what the file includes.
 */
#ifndef PERFVET_KBUILD_UNIT_H
#define PERFVET_KBUILD_UNIT_H

#include "kbuild/kbuild.h"

enum unit_tool { UNIT_COMPILE, UNIT_SYNTAX, UNIT_SPARSE, UNIT_DOC };

struct unit {
	const char *file;
	enum unit_tool tool;

	bool left_out; /* by the config */
	const char *trouble; /* why the tool gave no answer; else NULL */
	bool failed;
	const char *output; /* with paths relative to the kernel root */
	/* Of UNIT_COMPILE: */
	struct strv module; /* the objects of its module; none if it is built in */
	const json_t *undefined; /* each symbol that it needs, with a line that uses it or 0 */
};

/* Runs them in parallel at the workspace's view. See .failure of @kbuild if it returns false. */
bool units_run(struct arena *arena, struct kbuild *kbuild, struct unit *units, size_t count,
	       struct error *err);

#endif
