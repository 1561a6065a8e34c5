// SPDX-License-Identifier: GPL-2.0-only
/* pmu_load_drivers(): chooses the files to parse, by following the PMUs' callbacks out of them. */
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "stages/pmu/model/code.h"

/* With more C files than this, a folder holds a large driver that has a PMU on the side. */
#define MAX_FAMILY 64

struct loader {
	struct pmu_ctx *ctx;
	struct source_list candidates, wanted;
	struct map loaded, asked, folders, tags;
};

static void want(struct loader *loader, struct c_file *source)
{
	struct pmu_ctx *ctx = loader->ctx;

	if (map_has(&loader->loaded, source->path))
		return;
	map_put(ctx->arena, &loader->loaded, source->path, source);
	vec_push(ctx->arena, &loader->wanted, source);
	vec_each(header, &sources_parse(ctx->sources, source)->headers)
		want(loader, sources_get(ctx->sources, *header));
}

static bool is_first_request(struct loader *loader, const char *key)
{
	bool asked = map_has(&loader->asked, key);

	map_put(loader->ctx->arena, &loader->asked, key, loader);
	return !asked;
}

static const struct source_list *neighbours(struct loader *loader, const struct syntax *file)
{
	struct arena *arena = loader->ctx->arena;
	const char *folder = path_dir(arena, file->path);
	struct source_list *list = map_get(&loader->folders, folder);

	if (!list) {
		list = arena_make(arena, struct source_list);
		*list = sources_in(arena, loader->ctx->sources, folder);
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
	struct pmu_ctx *ctx = loader->ctx;
	const struct node *known = program_function(&ctx->program, name);
	const struct node *prototype = program_prototype(&ctx->program, name);

	/* A stub under #else, or a namesake in another driver, is not the last word. */
	if (name->local || (known && !(prototype && (known->ifdef || known->file != name->file))) ||
	    !is_first_request(loader, arena_printf(ctx->arena, "%s %s %d %d", name->file->path,
						   name->text, anywhere, !filter)))
		return;
	if (anywhere || prototype)
		want_definitions(loader, &loader->candidates, name, filter);
	if (prototype || str_starts(name->file->path, "drivers/"))
		want_definitions(loader, neighbours(loader, name->file), name, filter);
	if (prototype)
		want_definitions(loader, neighbours(loader, prototype->file), name, filter);
}

/* An ops struct has many members, so the answer is kept. */
static bool names_struct(struct loader *loader, const struct c_file *source, const char *tag)
{
	SCRATCH(scratch);
	const char *key = arena_printf(scratch, "%s %s", source->path, tag);

	if (!map_has(&loader->tags, key))
		map_put(loader->ctx->arena, &loader->tags, key, word_find(source->text, tag));
	return map_get(&loader->tags, key);
}

/* Wants the files that store to the ops pointer @member. */
static void ask_for_stores(struct loader *loader, const struct node *member)
{
	struct pmu_ctx *ctx = loader->ctx;
	const char *from = member->file->path, *owner = program_owner(&ctx->program, member);
	const struct source_list *lists[2] = { &loader->candidates };

	if (!owner || interface_has_struct(&ctx->program, owner) ||
	    !is_first_request(loader,
			      arena_printf(ctx->arena, "%s %s.%s", path_dir(ctx->arena, from),
					   owner, member->text)))
		return;
	lists[1] = neighbours(loader, member->file);
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		vec_each(source, lists[i])
			if ((*source)->text && path_links(from, (*source)->path) &&
			    !map_has(&loader->loaded, (*source)->path) &&
			    names_struct(loader, *source, owner) &&
			    text_stores((*source)->text, member->text))
				want(loader, *source);
}

/*
 * In drivers/gpu/drm/xe, each helper leads to the next: stop at the first file beyond perf.
 * The PMUs of kernel/ lead into whole subsystems, such as kprobes.
 */
static bool is_far(struct loader *loader, const struct syntax *file)
{
	return str_starts(file->path, "kernel/") ||
	       (!sources_get(loader->ctx->sources, file->path)->uses_perf &&
		neighbours(loader, file)->n > MAX_FAMILY);
}

static void ask_for_call(struct loader *loader, const struct node *call)
{
	struct c_program *program = &loader->ctx->program;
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
			names = program_undefined(&loader->ctx->program, store_value(*store));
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
			if (program_prototype(&loader->ctx->program, node))
				ask_for_function(loader, node, false, large ? sets_up : NULL);
	}
}

/* A PMU outside the scope matters if it shares a header, or an architecture, with a file in it. */
static void want_seeds(struct loader *loader)
{
	struct pmu_ctx *ctx = loader->ctx;
	struct strv shared = { 0 }, arches = { 0 };

	vec_each(source, &loader->candidates) {
		const char *path = (*source)->path;

		if (!ctx->scope->n || !pmu_covers(ctx, path))
			continue;
		strv_push_all(ctx->arena, &shared,
			      sources_parse(ctx->sources, *source)->headers.at);
		if (path_arch(path))
			strv_push_unique(ctx->arena, &arches,
					 arena_strndup(ctx->arena, path, path_arch(path)));
	}
	vec_each(source, &loader->candidates) {
		bool related = pmu_covers(ctx, (*source)->path);

		if (!sources_is_seed(ctx->sources, *source) && !file_is_all_pmu(*source))
			continue;
		vec_each(header, &sources_parse(ctx->sources, *source)->headers)
			related |= strv_has(&shared, *header) || pmu_covers(ctx, *header);
		vec_each(arch, &arches)
			related |= str_starts((*source)->path, *arch);
		/* A file in the scope may be a helper of the driver beside it. */
		vec_each(path, ctx->scope)
			related |= str_ends(*path, ".c") &&
				   !sources_get(ctx->sources, *path)->seed &&
				   path_below((*source)->path, path_dir(ctx->arena, *path));
		if (related)
			want(loader, *source);
	}
}

void pmu_load_drivers(struct pmu_ctx *ctx)
{
	struct loader loader = { .ctx = ctx };
	struct c_program *program = &ctx->program;

	core_add_interface(ctx->sources, program);
	loader.candidates = sources_using_perf(ctx->arena, ctx->sources);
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
		ctx->drivers = drivers_find(program);
		vec_each(driver, &ctx->drivers)
			ask_for_driver(&loader, driver);
	}
	ctx->code = code_gather(ctx);
}
