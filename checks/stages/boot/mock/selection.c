// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/mock/selection.h"

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "finding/identity.h"
#include "stages/boot/mock/description.h"
#include "stages/boot/mock/tables.h"

#define SHIPPED "ci/devices"

struct mock_subjects selection_at(struct arena *arena, const struct mock_selection *selection,
				  const struct view *view)
{
	struct mock_subjects subjects = { 0 };

	subjects_add(arena, view, &selection->paths, selection->request->paths.n, &subjects);
	subjects_add(arena, view, &selection->peers, true, &subjects);
	return subjects;
}

/* The paths that the file at @path has in the course of the series, the last first. */
static struct strv names_of(struct arena *arena, const struct series_scope *scope, const char *path)
{
	struct strv names = { 0 };

	for (unsigned int step = 1; step <= scope->tip; step++)
		path = changes_rename(scope_changes(scope, step), path);
	strv_push(arena, &names, path);
	for (unsigned int step = scope->tip; step; step--)
		vec_each(change, scope_changes(scope, step))
			if (change->old_path && str_eq(change->path, names.at[names.n - 1]))
				strv_push_unique(arena, &names, change->old_path);
	return names;
}

static void add_peer(struct arena *arena, const struct series_scope *scope,
		     struct mock_selection *selection, const struct mock_subject *subject)
{
	const struct view base = scope_view(scope, 0);
	const struct strv names = names_of(arena, scope, subject->path);
	struct mock_subjects users = { 0 };

	if (!subject->why && !view_has(&base, names.at[names.n - 1]))
		subjects_add(arena, &base, &subject->sources, true, &users);
	vec_each(user, &users) {
		if (!user->why && !user->back_end) {
			strv_push(arena, &selection->peers, user->path);
			return;
		}
	}
}

static const char *file_named_after(struct arena *arena, const struct driver_request *request,
				    const char *driver)
{
	const char *stem = subject_stem(arena, driver);
	const char *name = arena_printf(arena, "%s" DESCRIPTION_SUFFIX, stem);

	vec_each(device, &request->devices)
		if (str_eq(subject_stem(arena, *device), stem))
			return *device;
	vec_each(dir, &request->folders)
		if (fs_exists(path_join(arena, *dir, name)))
			return path_join(arena, *dir, name);
	return data_path(arena, path_join(arena, SHIPPED, name), NULL);
}

/* A --device that is named after no driver of the review; or NULL. */
static const char *unnamed_device(const struct driver_request *request,
				  const struct mock_subjects *all)
{
	SCRATCH(scratch);

	vec_each(device, &request->devices) {
		bool named = false;

		vec_each(subject, all)
			named |= str_eq(subject_stem(scratch, *device),
					subject_stem(scratch, subject->path));
		if (!named)
			return *device;
	}
	return NULL;
}

/* @all has the drivers of every patch. With @alone, the tip has only one, peers aside. */
static const char *find_description(struct arena *arena, const struct series_scope *scope,
				    const struct mock_selection *selection,
				    const struct mock_subjects *all, const char *driver, bool alone)
{
	const struct strv names = names_of(arena, scope, driver);
	const char *unnamed = strv_has(&selection->peers, driver) ?
				      NULL :
				      unnamed_device(selection->request, all);
	const char *found = alone ? unnamed : NULL;

	vec_each(name, &names)
		if (!found)
			found = file_named_after(arena, selection->request, *name);
	return found ? found : unnamed;
}

static bool choose_scenarios(struct arena *arena, struct mock_selection *selection,
			     struct error *err)
{
	const struct strv known = scenario_names(arena), *asked = &selection->request->scenarios;

	vec_each(name, asked->n ? asked : &known) {
		if (!scenario_bit(*name))
			return error_set(err, "there is no scenario '%s'; they are %s", *name,
					 strv_join(arena, &known, ", "));
		selection->scenarios |= scenario_bit(*name);
	}
	return true;
}

static void choose_paths(struct arena *arena, const struct series_scope *scope,
			 struct mock_selection *selection)
{
	const struct strv *named = &selection->request->paths;

	vec_each(path, named) {
		const struct strv names = names_of(arena, scope, *path);

		strv_append(arena, &selection->paths, &names);
	}
	vec_each(path, &scope->touched)
		if (!named->n && str_starts(*path, "drivers/") && path_is_code(*path))
			strv_push(arena, &selection->paths, *path);
}

static void add_earlier(struct arena *arena, const struct series_scope *scope,
			const struct mock_selection *selection, struct mock_subjects *all)
{
	for (unsigned int step = 0; step < scope->tip; step++) {
		const struct view view = scope_view(scope, step);
		struct mock_subjects subjects = { 0 };
		bool changes = !step;

		vec_each(path, &selection->paths)
			changes |= changes_touch(scope_changes(scope, step), *path);
		if (changes)
			subjects = selection_at(arena, selection, &view);
		vec_each(subject, &subjects)
			vec_push(arena, all, *subject);
	}
}

bool selection_make(struct arena *arena, const struct series_scope *scope, const struct view *tip,
		    struct mock_selection *selection, struct driver_plan *plan, struct error *err)
{
	struct mock_subjects all;
	bool alone;

	vec_each(device, &selection->request->devices)
		if (!description_load(arena, *device, err))
			return false;
	choose_paths(arena, scope, selection);
	all = selection_at(arena, selection, tip);
	alone = all.n == 1;
	if (plan->compares) {
		vec_each(subject, &all)
			add_peer(arena, scope, selection, subject);
		add_earlier(arena, scope, selection, &all);
	}
	plan->any = all.n || selection->request->paths.n;
	vec_each(subject, &all) {
		const struct description *description = description_load(
			arena,
			find_description(arena, scope, selection, &all, subject->path, alone), err);

		if (!description)
			return false;
		map_put(arena, &selection->descriptions, subject->path, description);
		if (subject->why || map_has(&description->skips, SKIP_ALL))
			continue;
		strv_append(arena, &plan->files, &subject->sources);
		strv_append(arena, &plan->files, &subject->headers);
	}
	return choose_scenarios(arena, selection, err);
}
