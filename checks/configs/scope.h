/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a series touches, and so which stages and files it can concern.
 */
#ifndef PERFVET_CONFIGS_SCOPE_H
#define PERFVET_CONFIGS_SCOPE_H

#include "series/apply.h"
#include "tree/paths.h"
#include "tree/view.h"

struct series_scope {
	const struct source *source;
	const struct steps *steps;
	unsigned int tip; /* the number of the last step */

	struct strv touched; /* sorted */
	struct strv included; /* of those, what C includes although it is no header by its name */
	bool code; /* it changes something that a kernel build reads */
	bool perf;
	bool headers; /* public headers, or what configures them */
	bool kconfig;
	bool drivers_only; /* of what a build reads: drivers/, and enumerators in public headers */
};

/* Fills in .touched and what follows it. */
bool scope_find(struct arena *arena, struct cache *cache, struct series_scope *scope,
		struct error *err);
/* path_kind(), but PATH_HEADER for whatever is included. */
enum path_kind scope_kind(const struct series_scope *scope, const char *path);
/* Whether the series only adds enumerators, such as a hotplug state, to that header outside perf. */
bool scope_adds_enumerators(const struct series_scope *scope, const char *path);
/* The kernel after patch @step. */
struct view scope_view(const struct series_scope *scope, unsigned int step);
const struct changes *scope_changes(const struct series_scope *scope, unsigned int step);

#endif
