// SPDX-License-Identifier: GPL-2.0-only
/* audit_load(): chooses the files to parse, by following the PMUs' callbacks out of them. */
#include <string.h>

#include "base/str.h"
#include "stages/pmu/audit.h"

struct loader {
	struct audit *audit;
	struct source_list candidates, loaded, wanted;
	struct map asked;
};

static void want(struct loader *loader, struct source *source)
{
	struct audit *audit = loader->audit;
	struct source_list headers = { 0 };

	if (source_list_has(&loader->loaded, source))
		return;
	vec_push(audit->arena, &loader->loaded, source);
	vec_push(audit->arena, &loader->wanted, source);
	sources_headers(audit->arena, audit->sources, source, &headers);
	vec_each(header, &headers) {
		program_include(&audit->program, source->path, (*header)->path);
		want(loader, *header);
	}
}

/* Wants the files that define the function @use, or that store to the member @use. */
static void ask(struct loader *loader, const struct node *use, bool any_arch)
{
	struct audit *audit = loader->audit;
	const char *from = use->file->path;
	const char *owner = use->kind == NODE_MEMBER ? program_owner(&audit->program, use) : "";
	const char *key = arena_printf(audit->arena, "%.*s %s %s", (int)path_arch(from), from,
				       owner ? owner : "", use->text);

	if (!owner || name_in(owner, "pmu perf_event") || map_has(&loader->asked, key))
		return;
	map_put(audit->arena, &loader->asked, key, loader);
	vec_each(candidate, &loader->candidates) {
		const char *text = (*candidate)->text;

		if ((!any_arch && !path_links(from, (*candidate)->path)) ||
		    source_list_has(&loader->loaded, *candidate))
			continue;
		if (*owner ? text_word(text, text, owner) && text_stores(text, use->text) :
			     map_has(&(*candidate)->exports, use->text))
			want(loader, *candidate);
	}
}

static void ask_for_call(struct loader *loader, const struct node *call)
{
	struct program *program = &loader->audit->program;
	struct nodes pointers;

	if (!program_passes_event(program, call))
		return;
	if (*call->text && !program_targets(program, call)->n)
		ask(loader, node_kid(call, 0), false);
	pointers = program_pointers(program, call);
	vec_each(pointer, &pointers)
		ask(loader, *pointer, false);
}

static void ask_for_driver(struct loader *loader, const struct driver *driver)
{
	vec_each(store, &driver->stores) {
		const struct node *value = node_bare(store_value(*store));

		if (name_in(store_member(*store), DRIVER_CALLBACKS) &&
		    node_is(value, NODE_NAME, NULL) &&
		    !program_function(&loader->audit->program, value))
			ask(loader, value, !path_arch(value->file->path));
	}
	vec_each(function, &driver->code) {
		node_walk(node, *function)
			if (node->kind == NODE_CALL)
				ask_for_call(loader, node);
	}
}

/* A PMU outside the scope matters if it shares a header, or an architecture, with a file in it. */
static void want_seeds(struct loader *loader)
{
	struct audit *audit = loader->audit;
	struct source_list shared = { 0 };
	struct strv arches = { 0 };

	vec_each(source, &loader->candidates) {
		const char *path = (*source)->path;

		if (!audit->scope->n || !audit_covers(audit, path))
			continue;
		sources_headers(audit->arena, audit->sources, *source, &shared);
		if (path_arch(path))
			strv_push_unique(audit->arena, &arches,
					 arena_strndup(audit->arena, path, path_arch(path)));
	}
	vec_each(source, &loader->candidates) {
		struct source_list headers = { 0 };
		bool related = audit_covers(audit, (*source)->path);

		if (!(*source)->seed)
			continue;
		if (!related)
			sources_headers(audit->arena, audit->sources, *source, &headers);
		vec_each(header, &headers)
			related |= source_list_has(&shared, *header) ||
				   audit_covers(audit, (*header)->path);
		vec_each(arch, &arches)
			related |= str_starts((*source)->path, *arch);
		if (related)
			want(loader, *source);
	}
}

bool audit_load(struct audit *audit, struct error *err)
{
	struct loader loader = { .audit = audit };

	loader.candidates = sources_using_perf(audit->arena, audit->sources);
	want_seeds(&loader);
	do {
		if (!sources_parse(audit->sources, &loader.wanted, err))
			return false;
		vec_each(source, &loader.wanted)
			program_add(&audit->program, (*source)->syntax);
		loader.wanted.n = 0;
		audit->drivers = drivers_find(&audit->program);
		vec_each(driver, &audit->drivers)
			ask_for_driver(&loader, driver);
	} while (loader.wanted.n);
	return true;
}
