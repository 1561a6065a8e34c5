// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/alone.h"

#include "base/fs.h"
#include "base/str.h"

struct strv alone_paths(struct arena *arena, const struct changes *changes)
{
	struct strv paths = { 0 };

	vec_each(change, changes) {
		if (!change->path || !str_eq(change->path, change->old_path) ||
		    !str_starts(change->path, "drivers/") || !str_ends(change->path, ".c"))
			return (struct strv){ 0 };
		strv_push(arena, &paths, change->path);
	}
	return paths;
}

static bool exports_any(const struct source_list *others, const struct strv *names, const char *own)
{
	vec_each(other, others) {
		if (str_starts((*other)->path, "kernel/") || str_eq((*other)->path, own) ||
		    (path_arch((*other)->path) && !(*other)->seed))
			continue;
		vec_each(name, names)
			if (source_exports(*other, *name))
				return true;
	}
	return false;
}

static bool is_closed(struct pmu_ctx *ctx, const struct syntax *file)
{
	struct source_list users = sources_using_perf(ctx->arena, ctx->sources);
	struct source_list beside =
		sources_in(ctx->arena, ctx->sources, path_dir(ctx->arena, file->path));
	struct nodes members = { 0 };
	struct strv names = { 0 };

	file_members(ctx->arena, file, &members);
	vec_each(member, &members) {
		if (!(*member)->internal)
			return false;
		node_walk(node, *member)
			if (node->kind == NODE_NAME && !node->local)
				strv_push_unique(ctx->arena, &names, node->text);
	}
	return !file->headers.n && !file->failure && !file->unparsed.n &&
	       !exports_any(&users, &names, file->path) &&
	       !exports_any(&beside, &names, file->path);
}

bool alone_holds(struct pmu_ctx *ctx, const struct changes *changes)
{
	vec_each(change, changes) {
		struct c_file *now = sources_get(ctx->sources, change->path);
		struct c_file *before = arena_make(ctx->arena, struct c_file);

		*before = (struct c_file){ change->path,
					   fs_read(ctx->arena, change->old_blob, NULL,
						   &(struct error){ "" }),
					   .arena = ctx->arena };
		if (!now->seed || now->included || now->linked || !before->text ||
		    !is_closed(ctx, now->syntax) ||
		    !is_closed(ctx, sources_parse(ctx->sources, before)))
			return false;
	}
	vec_each(file, &ctx->program.files)
		if (!pmu_covers(ctx, (*file)->path) && !str_starts((*file)->path, "kernel/") &&
		    !str_starts((*file)->path, "include/"))
			return false;
	return true;
}

void alone_copy_others(struct result *result, const struct result *earlier,
		       const struct strv *paths)
{
	json_t *pmus = json_object_get(earlier->sections, "pmus");

	vec_each(finding, &earlier->findings)
		if (!strv_has(paths, finding->file))
			result_add(result, finding);
	for (enum coverage_kind kind = 0; kind < COVERAGE_KINDS; kind++) {
		vec_each(entry, &earlier->coverage[kind])
			if (entry->file && !strv_has(paths, entry->file))
				result_cover(result, kind, entry);
	}
	for (size_t i = 0; i < json_array_size(pmus); i++) {
		json_t *pmu = json_array_get(pmus, i);

		if (!strv_has(paths, json_string_value(json_object_get(pmu, "file"))))
			result_append(result, "pmus", json_deep_copy(pmu));
	}
}
