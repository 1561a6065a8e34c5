/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a series needs to have compiled: each file that it touches, with the #if
 * blocks that it changes there, and each includer of a touched private header.
 */
#ifndef PERFVET_CONFIGS_REQUIRED_FILES_H
#define PERFVET_CONFIGS_REQUIRED_FILES_H

#include "pipeline/run.h"

enum urgency {
	NEED_OPTIONAL, /* a deleted file, or one that a Makefile line names */
	NEED_INCLUDER,
	NEED_TOUCHED,
};

struct need {
	const char *file;
	const char *anchor; /* the file, or the one header of arch/ for whose sake it is compiled */
	unsigned int step; /* the last at which the file has these blocks: it is placed there */
	struct strv names; /* all that the file is called during the series */
	bool *claimed; /* by step */
	enum urgency urgency;
	bool is_new;
	bool reconfigured; /* the series changes its Kconfig entry */
	struct strv blocks; /* their conditions; "" stands for the file itself */

	bool included; /* it is compiled through .hosts, and not by itself */
	struct strv hosts;
};

struct needs {
	struct need **at;
	size_t n, cap;
};

bool needs_collect(struct arena *arena, const struct run *run, struct needs *needs,
		   struct error *err);

#endif
