/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The files of a tree that the PMU rules have looked at, kept from one patch to
 * the next. A search of the text only chooses what spatch parses: it judges nothing.
 */
#ifndef PERFVET_STAGES_PMU_SOURCES_H
#define PERFVET_STAGES_PMU_SOURCES_H

#include "base/map.h"
#include "csrc/syntax.h"

struct source {
	const char *path;
	const char *text; /* NULL if there is no such file */
	bool uses_perf; /* a C file that a PMU's callbacks might lead into */
	bool seed; /* a C file that may fill in, register or move a PMU */
	struct map exports; /* if it uses perf: the functions that it seems to define for others */
	const struct syntax *syntax; /* once parsed */
	struct arena *arena;
};

struct source_list {
	struct source **at;
	size_t n, cap;
};

struct sources {
	struct arena *arena;
	struct cache *cache;
	const char *tree;
	struct map known; /* path to struct source */
};

/* Finds every C file that uses perf. Symbolic links are not followed. */
bool sources_scan(struct sources *sources, struct error *err);
/* Reads @path again. False if that cannot change any finding. */
bool sources_refresh(struct sources *sources, const char *path);
/* Any file of the tree. Never NULL: see .text. A later change to it counts. */
struct source *sources_get(struct sources *sources, const char *path);
/* The files that use perf, sorted by path. */
struct source_list sources_using_perf(struct arena *arena, const struct sources *sources);
/* Appends the headers that @source includes and that deal with PMUs or events. */
void sources_headers(struct arena *arena, struct sources *sources, const struct source *source,
		     struct source_list *headers);
/* Gives each its .syntax. Fails as smpl_run() does. */
bool sources_parse(struct sources *sources, const struct source_list *list, struct error *err);

bool source_list_has(const struct source_list *list, const struct source *source);

#endif
