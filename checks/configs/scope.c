// SPDX-License-Identifier: GPL-2.0-only
#include "configs/scope.h"

#include <string.h>

#include "base/str.h"
#include "configs/includers.h"
#include "tree/plain_edit.h"

struct view scope_view(const struct series_scope *scope, unsigned int step)
{
	return (struct view){ scope->source, &scope->steps->steps.at[step].overlay };
}

const struct changes *scope_changes(const struct series_scope *scope, unsigned int step)
{
	return &scope->steps->steps.at[step].changes;
}

enum path_kind scope_kind(const struct series_scope *scope, const char *path)
{
	return strv_has(&scope->included, path) ? PATH_HEADER : path_kind(path);
}

bool scope_adds_enumerators(const struct series_scope *scope, const char *path)
{
	bool adds = path_is_public_header(path) && !path_is_perf(path);

	for (unsigned int step = 1; adds && step <= scope->tip; step++) {
		SCRATCH(scratch);
		struct view before = scope_view(scope, step - 1), after = scope_view(scope, step);

		adds = edit_adds_enumerators(scratch, view_read(scratch, &before, path),
					     view_read(scratch, &after, path), NULL);
	}
	return adds;
}

/* Wider than the perf folders: PMUs live all over drivers/, and their helpers elsewhere. */
static bool concerns_perf(const struct view *view, const char *path)
{
	SCRATCH(scratch);
	const char *text = path_is_code(path) ? view_read(scratch, view, path) : NULL;

	return path_is_perf(path) || (text && (strstr(text, "perf_") ||
					       strstr(text, "struct pmu") || strstr(text, "_pmu")));
}

static bool note_path(struct arena *arena, struct cache *cache, struct series_scope *scope,
		      unsigned int step, const char *path, struct error *err)
{
	struct view view = scope_view(scope, step), tip = scope_view(scope, scope->tip);
	enum path_kind kind = path_kind(path);
	bool included = false;

	if (kind == PATH_OTHER && !strv_has(&scope->touched, path) &&
	    !includers_exist(cache, &tip, path, &included, err))
		return false;
	if (included)
		strv_push(arena, &scope->included, path);
	kind = scope_kind(scope, path);
	strv_push(arena, &scope->touched, path);
	scope->drivers_only =
		scope->drivers_only && (kind == PATH_OTHER || str_starts(path, "drivers/") ||
					scope_adds_enumerators(scope, path));
	scope->code |= kind != PATH_OTHER;
	scope->perf = scope->perf || concerns_perf(&view, path);
	scope->kconfig |= kind == PATH_KCONFIG;
	scope->headers |= (kind == PATH_HEADER && path_is_public_header(path)) ||
			  kind == PATH_KCONFIG || kind == PATH_GENERATOR;
	return true;
}

bool scope_find(struct arena *arena, struct cache *cache, struct series_scope *scope,
		struct error *err)
{
	scope->drivers_only = !scope->perf;
	for (unsigned int step = 1; step <= scope->tip; step++) {
		vec_each(change, scope_changes(scope, step))
			if ((change->old_path &&
			     !note_path(arena, cache, scope, step - 1, change->old_path, err)) ||
			    (change->path &&
			     !note_path(arena, cache, scope, step, change->path, err)))
				return false;
	}
	strv_sort(&scope->touched);
	return true;
}
