// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/layout.h"

#include "base/data.h"
#include "base/fs.h"
#include "base/json.h"
#include "base/str.h"
#include "base/tool.h"
#include "stages/layout/alloc.h"
#include "stages/layout/edited.h"
#include "stages/layout/emit.h"
#include "stages/layout/snapshot.h"
#include "stages/layout/type_probe.h"
#include "stages/layout/uapi.h"

struct layout_stage {
	struct arena *arena;
	const struct series_scope *scope;
	struct contracts contracts;
	bool judges; /* the contracts; else only .edited is of interest */
	bool uapi;
	const char *unwatched; /* why the series cannot have changed a path; may be NULL */
	struct edited_structs edited;
	bool named; /* .edited are those that the user asks for */

	struct source_search search;
	struct allocator allocator;
	struct map objects; /* for type_probe_run() */
};

struct layout_stage *layout_open(struct arena *arena, const struct stage_setup *setup,
				 struct error *err)
{
	struct layout_stage *stage = arena_make(arena, struct layout_stage);
	const struct series_scope *scope = setup->scope;
	struct strv contracts = setup->contracts;

	stage->arena = arena;
	stage->scope = scope;
	stage->search = (struct source_search){ arena, setup->cache, &scope->source->id,
						.touched = &scope->touched };
	stage->allocator.search = &stage->search;
	stage->edited = edited_structs_find(arena, scope);
	stage->uapi = strv_has(&scope->touched, UAPI_HEADER) ||
		      strv_has(&scope->touched, "include/uapi/linux/types.h");
	stage->judges = contracts.n || scope->perf || scope->headers;
	if (!contracts.n && scope->drivers_only)
		stage->unwatched = "the series changes no code outside drivers/";
	if (!contracts.n)
		strv_push(arena, &contracts, data_path(arena, "layouts", err));
	if (!contracts.at[0] ||
	    !contracts_load(arena, &contracts, &setup->promised, &stage->contracts, err))
		return NULL;
	return stage;
}

bool layout_has_work(const struct layout_stage *stage)
{
	return stage->judges || stage->edited.n;
}

bool layout_hash(const struct layout_stage *stage, struct hasher *hasher, struct error *err)
{
	const bool flags[] = { stage->judges, stage->uapi, stage->unwatched != NULL };

	hasher_add(hasher, flags, sizeof(flags));
	vec_each(contract, &stage->contracts) {
		hasher_str(hasher, path_base(contract->path));
		hasher_add(hasher, &contract->promised, sizeof(contract->promised));
		hasher_str(hasher, contract->digest.hex);
	}
	vec_each(edited, &stage->edited) {
		hasher_str(hasher, edited->after.name);
		hasher_str(hasher, edited->before.file);
		hasher_str(hasher, edited->after.file);
	}
	/* A call is followed into any file that the series touches, on the base too. */
	vec_each(path, &stage->scope->touched)
		if (!stage->unwatched && str_ends(*path, ".c") &&
		    !str_starts(*path, "kernel/events/"))
			hasher_str(hasher, *path);
	tool_hash(hasher, "pahole");
	return smpl_hash(hasher, &alloc_rule, err);
}

static struct contract path_contract(struct arena *arena, const struct type_name *name,
				     const struct strv *from)
{
	struct contract contract = { "--from", .keyword = name->keyword, .name = name->name,
				     .file = name->file, .missing = SEVERITY_ERROR };
	struct code_path *path = arena_make(arena, struct code_path);

	*path = (struct code_path){ strv_join(arena, from, "+"), .from = *from };
	*vec_add(arena, &contract.statements) =
		(struct statement){ PATH, "layout-footprint", path->name,
				    .severity = SEVERITY_WARNING, .path = path };
	return contract;
}

static void add_paths_of(struct layout_stage *stage, const struct contracts *all, const char *name)
{
	vec_each(contract, all) {
		struct contract paths = *contract;

		paths.statements.at = NULL;
		paths.statements.n = paths.statements.cap = 0;
		vec_each(statement, &contract->statements)
			if (statement->kind == PATH)
				vec_push(stage->arena, &paths.statements, *statement);
		if (paths.statements.n && str_eq(contract->name, name))
			vec_push(stage->arena, &stage->contracts, paths);
	}
}

void layout_narrow(struct layout_stage *stage, const struct strv *names, const char *file,
		   const struct strv *from)
{
	const struct contracts all = stage->contracts;

	stage->named = names->n;
	if (names->n)
		stage->edited = (struct edited_structs){ 0 };
	vec_each(name, names) {
		struct type_name wanted = { "struct", *name, file };

		*vec_add(stage->arena, &stage->edited) = (struct edited_struct){ wanted, wanted };
	}
	stage->contracts = (struct contracts){ 0 };
	vec_each(edited, &stage->edited) {
		if (from->n)
			vec_push(stage->arena, &stage->contracts,
				 path_contract(stage->arena, &edited->after, from));
		else
			add_paths_of(stage, &all, edited->after.name);
	}
	stage->judges = true;
	stage->uapi = false;
	stage->unwatched = NULL;
}

static struct type_probe new_job(struct layout_stage *stage, struct kbuild *kbuild)
{
	stage->search.root = kbuild_source(kbuild);
	return (struct type_probe){ &stage->search, &stage->objects, .kbuild = kbuild };
}

static void request_edited(struct arena *arena, const struct stage_input *input,
			   const struct edited_struct *edited, struct type_probe *job)
{
	job->any_file = true;
	*vec_add(arena, &job->requests) = (struct type_request){
		input->base || input->tip ? edited->after : edited->before,
		arena_make(arena, struct resolved_type),
	};
}

/* A name on the command line does not say whether it is a struct. */
static bool find_keyword(struct layout_stage *stage, struct edited_struct *edited,
			 struct error *err)
{
	static const char *const keywords[] = { "struct", "union", "typedef" };
	struct type_name wanted = edited->after;
	struct strv files = { 0 };

	for (size_t i = 0; stage->named && !files.n && i < ARRAY_SIZE(keywords); i++) {
		wanted.keyword = keywords[i];
		if (!search_type(stage->arena, &stage->search, &wanted, &files, err))
			return false;
	}
	if (!files.n)
		return true;
	edited->before.keyword = edited->after.keyword = wanted.keyword;
	vec_each(contract, &stage->contracts)
		if (str_eq(contract->name, wanted.name))
			contract->keyword = wanted.keyword;
	return true;
}

bool layout_resolve(struct layout_stage *stage, const struct stage_input *input,
		    struct map *resolved, unsigned int *line_size, struct error *err)
{
	struct type_probe job = new_job(stage, input->kbuild);

	vec_each(edited, &stage->edited) {
		if (!find_keyword(stage, edited, err))
			return false;
		request_edited(stage->arena, input, edited, &job);
	}
	if (!type_probe_run(stage->arena, &job, err))
		return false;
	vec_each(request, &job.requests)
		map_put(stage->arena, resolved, request->wanted.name, request->resolved);
	*line_size = job.line_size;
	return true;
}

static const char *config_value(const void *kbuild, const char *symbol)
{
	return kbuild_config(kbuild, symbol);
}

/* A contract for another architecture or config costs no probe. */
static void request_types(struct arena *arena, const struct kernel_facts *kernel,
			  struct contract_result *result, struct type_probe *job)
{
	const struct contract *contract = result->contract;
	const struct statement *embedding = contract_embedding(contract);
	struct condition_ctx ctx = { kernel, .has = COND_UNKNOWN };

	if (condition_test(contract->condition, &ctx) == COND_FALSE)
		return;
	*vec_add(arena, &job->requests) =
		(struct type_request){ { contract->keyword, contract->name, contract->file },
				       &result->resolved };
	if (embedding)
		*vec_add(arena, &job->requests) =
			(struct type_request){ { "struct", embedding->name, NULL },
					       &result->outer };
}

static bool has_contract(const struct layout_check *check, const struct type_name *name)
{
	vec_each(result, &check->contracts)
		if (result->resolved.type && str_eq(result->contract->name, name->name) &&
		    (!name->file || str_eq(result->resolved.file, name->file)))
			return true;
	return false;
}

/* A change of layout is no finding, so a struct that cannot be measured hides none. */
static void emit_edited(const struct layout_check *check, const struct type_name *name,
			const struct resolved_type *resolved, unsigned int line_size,
			struct result *result)
{
	struct coverage entry = { "layout",
				  arena_printf(result->arena, "%s %s", name->keyword, name->name),
				  resolved->why, .target = check->target };

	if (!resolved->type) {
		result_gap(result, CAUSE_OTHER_CONFIG, entry);
		return;
	}
	result_checked(result, entry);
	result_append(result, "structs",
		      json_pack("{s:s, s:o, s:o, s:i, s:[], s:[], s:n, s:o}", "struct", name->name,
				"file", json_text(name->file), "target", json_text(check->target),
				"line_size", (int)line_size, "marked", "changes", "before", "after",
				snapshot_of(resolved->type, resolved->align)));
}

static bool measure_edited(struct arena *arena, struct layout_stage *stage,
			   const struct stage_input *input, const struct layout_check *check,
			   struct result *result, struct error *err)
{
	struct type_probe job = new_job(stage, input->kbuild);
	VEC(const struct type_name *) names = { 0 };

	vec_each(edited, &stage->edited) {
		if (has_contract(check, input->base ? &edited->after : &edited->before))
			continue;
		request_edited(arena, input, edited, &job);
		vec_push(arena, &names, &edited->after);
	}
	if (!type_probe_run(arena, &job, err))
		return false;
	for (size_t i = 0; i < names.n; i++)
		emit_edited(check, names.at[i], job.requests.at[i].resolved, job.line_size, result);
	return true;
}

bool layout_measure(struct layout_stage *stage, const struct stage_input *input,
		    const char *vmlinux, struct result *result, struct error *err)
{
	SCRATCH(arena);
	struct kbuild *kbuild = input->kbuild;
	const struct target *target = kbuild_target(kbuild);
	struct type_probe job = new_job(stage, kbuild);
	struct layout_check check = {
		.kernel = { abi_named(target->arch->name), kbuild_release(kbuild), config_value,
			    kbuild, 0 },
		.target = target->name,
		.tree = kbuild_source(kbuild),
		.cache = stage->search.cache,
		.base = input->base,
		.tools = { &stage->allocator,
			   tracer_new(arena, stage->search.cache, kbuild, &stage->scope->touched),
			   stage->unwatched },
		.cross_check = true,
		.every_snapshot = true,
	};

	job.vmlinux = vmlinux;
	for (size_t i = 0; stage->judges && i < stage->contracts.n; i++)
		vec_add(arena, &check.contracts)->contract = &stage->contracts.at[i];
	vec_each(contract, &check.contracts)
		request_types(arena, &check.kernel, contract, &job);
	if (!type_probe_run(arena, &job, err))
		return false;
	check.kernel.line_size = job.line_size;
	layout_emit(arena, &check, result);
	if ((!input->base || input->tip) &&
	    !measure_edited(arena, stage, input, &check, result, err))
		return false;
	return !stage->uapi || uapi_check(arena, new_job(stage, kbuild), input->base, result, err);
}
