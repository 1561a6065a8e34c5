/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a series changes in the public headers of perf, by name, and which files use that.
 */
#ifndef PERFVET_CONFIGS_HEADER_NAMES_H
#define PERFVET_CONFIGS_HEADER_NAMES_H

#include "configs/scope.h"

struct header_user {
	const char *file;
	const char *header; /* of those whose changed names it has, the first */
};

struct header_users {
	struct header_user *at;
	size_t n, cap;
};

/* Whether @change edits a public header of perf. */
bool header_is_changed(const struct change *change);
/* The C files of every architecture that the series leaves alone and that use what it changes. */
bool header_users_find(struct arena *arena, struct cache *cache, const struct series_scope *scope,
		       struct header_users *users, struct error *err);

#endif
