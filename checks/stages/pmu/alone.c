// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/alone.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "tree/paths.h"
#include "tree/plain_edit.h"

static bool is_driver(const struct change *change)
{
	return change->path && (!change->old_path || str_eq(change->path, change->old_path)) &&
	       str_starts(change->path, "drivers/") && str_ends(change->path, ".c");
}

static bool is_document(const char *path)
{
	return !path || str_starts(path, "Documentation/") || str_eq(path, "MAINTAINERS") ||
	       str_ends_any(path, ".dts", ".dtsi");
}

/* "obj-$(CONFIG_X) += x.o", for one of @paths alone. */
static bool builds_one_of(struct arena *arena, const char *makefile, const char *line,
			  const struct strv *paths)
{
	struct strv words = str_split(arena, line, " \t");

	return words.n == 3 && str_starts(line, "obj-") && str_eq(words.at[1], "+=") &&
	       str_ends(words.at[2], ".o") &&
	       strv_has(paths, arena_printf(arena, "%s/%.*sc", path_dir(arena, makefile),
					    (int)strlen(words.at[2]) - 1, words.at[2]));
}

/* Whether @new is @old with more lines of that kind, or with more entries of new options. */
static bool only_adds(struct arena *arena, const char *path, const char *old, const char *new,
		      const struct strv *paths)
{
	struct strv before = str_lines(arena, old), after = str_lines(arena, new);
	bool in_entry = false;
	size_t kept = 0;

	vec_each(line, &after) {
		if (**line && !strchr(" \t", **line))
			in_entry = str_starts(*line, "config ") &&
				   !word_find(old, *line + strlen("config "));
		if (!in_entry && kept < before.n && str_eq(*line, before.at[kept]))
			kept++;
		else if (!in_entry && **line && !builds_one_of(arena, path, *line, paths))
			return false;
		while (**line && kept < before.n && !*before.at[kept])
			kept++;
	}
	return kept == before.n;
}

static bool comes_along(struct arena *arena, const struct change *change, const struct strv *paths,
			struct strv *enumerators)
{
	const char *path = change->path, *old, *new;

	if (is_document(path) && is_document(change->old_path))
		return true;
	if (!paths->n || !path || !str_eq(path, change->old_path))
		return false;
	old = fs_read(arena, change->old_blob, NULL, NULL);
	new = fs_read(arena, change->blob, NULL, NULL);
	if (path_is_public_header(path))
		return !path_is_perf(path) && edit_adds_enumerators(arena, old, new, enumerators);
	return old && new &&str_starts(path, "drivers/") && path_is_build_file(path) &&
	       only_adds(arena, path, old, new, paths);
}

bool alone_paths(struct arena *arena, const struct changes *changes, struct strv *paths)
{
	vec_each(change, changes)
		if (is_driver(change))
			strv_push(arena, paths, change->path);
	vec_each(change, changes)
		if (!is_driver(change) && !comes_along(arena, change, paths, NULL))
			return false;
	return true;
}

/* An earlier patch's driver may have waited for such a name. */
static bool others_use_names(struct pmu_ctx *ctx, const struct change *change)
{
	struct source_list users = sources_using_perf(ctx->arena, ctx->sources);
	struct strv names = { 0 };

	comes_along(ctx->arena, change, ctx->scope, &names);
	vec_each(name, &names)
		vec_each(user, &users)
			if (!strv_has(ctx->scope, (*user)->path) && (*user)->text &&
			    word_find((*user)->text, *name))
				return true;
	return false;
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

static bool stands_alone(struct pmu_ctx *ctx, const struct change *change)
{
	struct c_file *now = sources_get(ctx->sources, change->path);
	struct c_file *before = arena_make(ctx->arena, struct c_file);

	if (!now->seed || now->included || now->linked || !is_closed(ctx, now->syntax))
		return false;
	if (!change->old_path)
		return true;
	*before = (struct c_file){ change->path, fs_read(ctx->arena, change->old_blob, NULL, NULL),
				   .arena = ctx->arena };
	return before->text && is_closed(ctx, sources_parse(ctx->sources, before));
}

bool alone_holds(struct pmu_ctx *ctx, const struct changes *changes)
{
	vec_each(change, changes)
		if (is_driver(change) ? !stands_alone(ctx, change) : others_use_names(ctx, change))
			return false;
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
