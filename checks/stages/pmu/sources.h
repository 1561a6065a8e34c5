/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The files of a tree that the PMU rules have looked at, kept from one patch to
 * the next. A search of the text only chooses what is parsed: it judges nothing.
 */
#ifndef PERFVET_STAGES_PMU_SOURCES_H
#define PERFVET_STAGES_PMU_SOURCES_H

#include "base/error.h"
#include "base/map.h"
#include "csrc/syntax.h"

struct c_file {
	const char *path;
	const char *text; /* NULL if there is no such file */
	bool uses_perf; /* a C file that a PMU's callbacks might lead into */
	bool seed; /* a C file that may fill in, register or move a PMU */
	bool names_pmu, stores_init; /* a header with "struct pmu", or with ".event_init =" */
	bool linked; /* it is a symlink, so a change to another path may change it */
	bool included; /* the syntax of other files points into its own */
	struct map exports; /* for source_exports() */
	struct syntax *syntax; /* once it is included or parsed */
	struct arena *arena;
};

struct source_list {
	struct c_file **at;
	size_t n, cap;
};

struct sources {
	struct arena *arena;
	struct cache *cache;
	const char *tree;
	struct map known; /* path to struct c_file */
	struct map folders; /* those whose C files are all known */
	struct strv dangling; /* symlinks that lead nowhere */
};

/* Finds every C file that uses perf. */
bool sources_scan(struct sources *sources, struct error *err);
/* Reads @path again. False if that cannot change any finding. */
bool sources_refresh(struct sources *sources, const char *path);
/* Any file of the tree. Never NULL: see .text. A later change to it counts. */
struct c_file *sources_get(struct sources *sources, const char *path);
/* The files that use perf, sorted by path. */
struct source_list sources_using_perf(struct arena *arena, const struct sources *sources);
/* The C files in @folder. */
struct source_list sources_in(struct arena *arena, struct sources *sources, const char *folder);
/* Whether it seems to define the function @name for other files. */
bool source_exports(struct c_file *source, const char *name);
/* Whether it, or a header that it includes by a quoted name, may fill in or register a PMU. */
bool sources_is_seed(struct sources *sources, struct c_file *source);
const struct syntax *sources_parse(struct sources *sources, struct c_file *source);

#endif
