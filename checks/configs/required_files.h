/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a series requires to be compiled: each file that it touches, with the #if blocks that it
 * changes there, each includer of a touched private header, and what a changed Makefile names.
 */
#ifndef PERFVET_CONFIGS_REQUIRED_FILES_H
#define PERFVET_CONFIGS_REQUIRED_FILES_H

#include "configs/plan.h"

enum urgency {
	REQUIRED_OPTIONAL, /* a deleted file, or one that a Makefile line names */
	REQUIRED_INCLUDER,
	REQUIRED_TOUCHED,
	REQUIRED_BUILD_FILE, /* a touched Makefile or Kconfig file: make must read it */
};

struct required_file {
	const char *file;
	const char *anchor; /* the file, or the one header of arch/ for whose sake it is compiled */
	unsigned int step; /* the last at which the file has these blocks: it is placed there */
	struct strv names; /* all that the file is called during the series */
	bool *claimed; /* by step */
	enum urgency urgency;
	enum path_kind kind;
	bool is_new;
	bool reconfigured; /* the series changes its Kconfig entry */
	struct strv blocks; /* their conditions; "" stands for the file itself */

	bool included; /* it is compiled through .hosts, and not by itself */
	struct strv hosts;
};

struct required_files {
	struct required_file **at;
	size_t n, cap;
};

bool required_files_collect(struct arena *arena, const struct build_plan *plan,
			    struct required_files *files, struct error *err);

#endif
