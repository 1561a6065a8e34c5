// SPDX-License-Identifier: GPL-2.0-only
/* audit_load(): chooses the files to parse, by following the PMUs' callbacks out of them. */
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "stages/pmu/audit.h"

/* With more C files than this, a folder holds a large driver that has a PMU on the side. */
#define MAX_FAMILY 64

struct loader {
	struct audit *audit;
	struct source_list candidates, wanted;
	struct map loaded, asked, folders;
};

static void want(struct loader *loader, struct source *source)
{
	struct audit *audit = loader->audit;

	if (map_has(&loader->loaded, source->path))
		return;
	map_put(audit->arena, &loader->loaded, source->path, source);
	vec_push(audit->arena, &loader->wanted, source);
	vec_each(header, &sources_parse(audit->sources, source)->headers)
		want(loader, sources_get(audit->sources, *header));
}

static bool is_first_request(struct loader *loader, const char *key)
{
	bool asked = map_has(&loader->asked, key);

	map_put(loader->audit->arena, &loader->asked, key, loader);
	return !asked;
}

static const struct source_list *neighbours(struct loader *loader, const struct syntax *file)
{
	struct arena *arena = loader->audit->arena;
	const char *folder = path_dir(arena, file->path);
	struct source_list *list = map_get(&loader->folders, folder);

	if (!list) {
		list = arena_make(arena, struct source_list);
		*list = sources_in(arena, loader->audit->sources, folder);
		map_put(arena, &loader->folders, folder, list);
	}
	return list;
}

static bool sets_up(const char *text)
{
	return strstr(text, "cpuhp_") || strstr(text, "perf_pmu_");
}

/* Wants those of @list that define the function @name. @filter may be NULL. */
static void want_definitions(struct loader *loader, const struct source_list *list,
			     const struct node *name, bool (*filter)(const char *text))
{
	vec_each(source, list)
		if ((!path_arch(name->file->path) ||
		     path_links(name->file->path, (*source)->path)) &&
		    source_exports(*source, name->text) && (!filter || filter((*source)->text)))
			want(loader, *source);
}

/*
 * A helper of the driver is declared in its own headers, and defined beside them or beside the
 * driver. One that is given an event may be in any file that uses perf.
 */
static void ask_for_function(struct loader *loader, const struct node *name, bool anywhere,
			     bool (*filter)(const char *text))
{
	struct audit *audit = loader->audit;
	const struct node *known = program_function(&audit->program, name);
	const struct node *prototype = program_prototype(&audit->program, name);

	/* A stub under #else, or a namesake in another driver, is not the last word. */
	if (name->local || (known && !(prototype && (known->ifdef || known->file != name->file))) ||
	    !is_first_request(loader, arena_printf(audit->arena, "%s %s %d %d", name->file->path,
						   name->text, anywhere, !filter)))
		return;
	if (anywhere || prototype)
		want_definitions(loader, &loader->candidates, name, filter);
	if (prototype || str_starts(name->file->path, "drivers/"))
		want_definitions(loader, neighbours(loader, name->file), name, filter);
	if (prototype)
		want_definitions(loader, neighbours(loader, prototype->file), name, filter);
}

/* Wants the files that store to the ops pointer @member. */
static void ask_for_stores(struct loader *loader, const struct node *member)
{
	struct audit *audit = loader->audit;
	const char *from = member->file->path, *owner = program_owner(&audit->program, member);
	const struct source_list *lists[2] = { &loader->candidates };

	if (!owner || interface_has_struct(&audit->program, owner) ||
	    !is_first_request(loader,
			      arena_printf(audit->arena, "%s %s.%s", path_dir(audit->arena, from),
					   owner, member->text)))
		return;
	lists[1] = neighbours(loader, member->file);
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		vec_each(source, lists[i])
			if ((*source)->text && path_links(from, (*source)->path) &&
			    !map_has(&loader->loaded, (*source)->path) &&
			    text_stores((*source)->text, member->text) &&
			    word_find((*source)->text, owner))
				want(loader, *source);
}

/*
 * In drivers/gpu/drm/xe, each helper leads to the next: stop at the first file beyond perf.
 * The PMUs of kernel/ lead into whole subsystems, such as kprobes.
 */
static bool is_far(struct loader *loader, const struct syntax *file)
{
	return str_starts(file->path, "kernel/") ||
	       (!sources_get(loader->audit->sources, file->path)->uses_perf &&
		neighbours(loader, file)->n > MAX_FAMILY);
}

static void ask_for_call(struct loader *loader, const struct node *call)
{
	struct c_program *program = &loader->audit->program;
	bool passes_event = program_passes(program, call, "perf_event perf_event_attr pmu");
	struct nodes pointers, names;

	if (!passes_event && is_far(loader, call->file))
		return;
	if (*call->text && !node_kid(call, 0)->local) {
		ask_for_function(loader, node_kid(call, 0), passes_event, NULL);
		return;
	}
	pointers = program_pointers(program, call);
	vec_each(pointer, &pointers)
		if (passes_event || program_slot(program, *pointer))
			ask_for_stores(loader, *pointer);
	names = program_undefined(program, node_kid(call, 0));
	vec_each(name, &names)
		ask_for_function(loader, *name, passes_event, NULL);
}

static void ask_for_driver(struct loader *loader, const struct driver *driver)
{
	vec_each(store, &driver->stores) {
		struct nodes names = { 0 };

		if (name_in(store_member(*store), DRIVER_CALLBACKS))
			names = program_undefined(&loader->audit->program, store_value(*store));
		vec_each(name, &names)
			ask_for_function(loader, *name, true, NULL);
	}
	vec_each(function, &driver->code) {
		/* More files can only change where a call through a pointer leads. */
		bool again = !is_first_request(loader, address_key(*function).text);

		node_walk(node, *function)
			if (node->kind == NODE_CALL && !(again && *node->text))
				ask_for_call(loader, node);
	}
}

/* Set-up and teardown have helpers too. Of a large driver, only those about PMUs are read. */
static void ask_for_set_up(struct loader *loader, const struct syntax *file)
{
	bool large = neighbours(loader, file)->n > MAX_FAMILY || str_starts(file->path, "kernel/");

	vec_each(top, &file->top) {
		node_walk(node, *top)
			if (program_prototype(&loader->audit->program, node))
				ask_for_function(loader, node, false, large ? sets_up : NULL);
	}
}

/* A PMU outside the scope matters if it shares a header, or an architecture, with a file in it. */
static void want_seeds(struct loader *loader)
{
	struct audit *audit = loader->audit;
	struct strv shared = { 0 }, arches = { 0 };

	vec_each(source, &loader->candidates) {
		const char *path = (*source)->path;

		if (!audit->scope->n || !audit_covers(audit, path))
			continue;
		strv_push_all(audit->arena, &shared,
			      sources_parse(audit->sources, *source)->headers.at);
		if (path_arch(path))
			strv_push_unique(audit->arena, &arches,
					 arena_strndup(audit->arena, path, path_arch(path)));
	}
	vec_each(source, &loader->candidates) {
		bool related = audit_covers(audit, (*source)->path);

		if (!sources_is_seed(audit->sources, *source))
			continue;
		vec_each(header, &sources_parse(audit->sources, *source)->headers)
			related |= strv_has(&shared, *header) || audit_covers(audit, *header);
		vec_each(arch, &arches)
			related |= str_starts((*source)->path, *arch);
		/* A file in the scope may be a helper of the driver beside it. */
		vec_each(path, audit->scope)
			related |= str_ends(*path, ".c") &&
				   !sources_get(audit->sources, *path)->seed &&
				   path_below((*source)->path, path_dir(audit->arena, *path));
		if (related)
			want(loader, *source);
	}
}

void audit_load(struct audit *audit)
{
	struct loader loader = { .audit = audit };
	struct c_program *program = &audit->program;

	offer_interface(audit->sources, program);
	loader.candidates = sources_using_perf(audit->arena, audit->sources);
	want_seeds(&loader);
	while (loader.wanted.n) {
		struct source_list added = loader.wanted;

		loader.wanted = (struct source_list){ 0 };
		vec_each(source, &added)
			program_add(program, (*source)->syntax);
		vec_each(function, program_definitions(program, "perf_pmu_register"))
			program->core = (*function)->internal ? program->core : (*function)->file;
		vec_each(source, &added)
			if ((*source)->seed && (*source)->syntax != program->core)
				ask_for_set_up(&loader, (*source)->syntax);
		audit->drivers = drivers_find(program);
		vec_each(driver, &audit->drivers)
			ask_for_driver(&loader, driver);
	}
}
