// SPDX-License-Identifier: GPL-2.0-only
#include "configs/plan.h"

#include <string.h>

#include "base/progress.h"
#include "base/str.h"
#include "base/tool.h"
#include "configs/config_search.h"
#include "kbuild/compile_cmd.h"
#include "tree/kconfig.h"
#include "tree/makefile.h"

struct objtree *plan_objtree(const struct build_plan *plan, struct workspace *workspace,
			     const struct target *target, const struct strv *flips,
			     struct error *err)
{
	const struct arch *first = plan->trees.n ? plan->trees.at[0]->target->arch : target->arch;
	struct strv lines = { 0 };

	vec_each(patch, &plan->series->patches) {
		if (!series_starts_manifest(plan->series, patch) || !target_is_ours(target))
			continue;
		vec_each(config, &patch->manifest->configs)
			if (!config->arch ||
			    str_is_any(config->arch, target->arch->name, target->arch->folder))
				strv_push(plan->arena, &lines, config->line);
	}
	strv_push_all(plan->arena, &lines, flips ? flips->at : NULL);
	return objtree_new(workspace, target, str_eq(first->triplet, target->arch->triplet), &lines,
			   err);
}

struct kbuild *plan_kbuild(const struct build_plan *plan, struct objtree *obj, unsigned int step)
{
	return kbuild_at(obj, scope_view(plan->scope, step).overlay);
}

struct build_tree *plan_tree(struct build_plan *plan, const struct target *target,
			     const struct strv *flips, struct error *err)
{
	struct build_tree *tree;

	vec_each(known, &plan->trees)
		if (str_eq((*known)->target->name, target->name))
			return *known;
	tree = arena_make(plan->arena, struct build_tree);
	tree->target = target;
	tree->obj = plan_objtree(plan, plan->workspace, target, flips, err);
	if (!tree->obj)
		return NULL;
	strv_push_all(plan->arena, &tree->flips, flips ? flips->at : NULL);
	vec_push(plan->arena, &plan->trees, tree);
	return tree;
}

struct build_tree *plan_variant(struct build_plan *plan, const struct target *target,
				const struct strv *flips, const struct strv *more,
				struct error *err)
{
	struct target *variant = arena_make(plan->arena, struct target);
	struct strv lines = { 0 };

	*variant = *target;
	strv_append(plan->arena, &lines, flips);
	strv_append(plan->arena, &lines, more);
	vec_each(line, more)
		variant->name = arena_printf(plan->arena, "%s+%s", variant->name, *line);
	return plan_tree(plan, variant, &lines, err);
}

struct build_tree *plan_stock_tree(struct build_plan *plan, const struct arch *arch,
				   enum config_kind kind, struct error *err)
{
	const char *spec = arena_printf(plan->arena, "%s:%s", arch->name,
					kind == CONFIG_SMALL ? "small" : "allmodconfig");
	const struct target *target = target_parse(plan->arena, spec, err);

	return target ? plan_tree(plan, target, NULL, err) : NULL;
}

struct planned_file *plan_file(struct build_plan *plan, struct build_tree *tree, const char *file)
{
	struct planned_file *planned = map_get(&tree->files, file);

	if (planned)
		return planned;
	planned = arena_make(plan->arena, struct planned_file);
	planned->file = arena_strdup(plan->arena, file);
	planned->claimed = arena_array(plan->arena, plan->scope->tip + 1, sizeof(bool));
	map_put(plan->arena, &tree->files, file, planned);
	return planned;
}

bool plan_settings(struct build_plan *plan, const struct arch *arch, const char *condition,
		   bool with_compile_test, struct strv *lines)
{
	struct view tip = scope_view(plan->scope, plan->scope->tip);

	if (!map_has(&plan->kconfigs, arch->name))
		map_put(plan->arena, &plan->kconfigs, arch->name,
			kconfig_read(plan->arena, &tip, arch->folder, arch->bits));
	return kconfig_satisfy(plan->arena, map_get(&plan->kconfigs, arch->name), condition,
			       with_compile_test, lines);
}

const struct arch *plan_own_arch(struct build_plan *plan, const char *file)
{
	struct view tip = scope_view(plan->scope, plan->scope->tip);
	const char *condition = makefile_condition(plan->arena, &tip, file);
	const struct arch *arch;

	for (size_t i = 0; (arch = arch_at(i)); i++)
		if (!path_is_other_arch(file, arch->folder) &&
		    plan_settings(plan, arch, condition, false, &(struct strv){ 0 }))
			break;
	return arch;
}

bool plan_names_arch(const struct build_plan *plan, const struct arch *arch)
{
	for (size_t i = 0; i < plan->named; i++)
		if (plan->trees.at[i]->target->arch == arch)
			return true;
	return false;
}

bool plan_has_compiler(struct build_plan *plan, const struct arch *arch)
{
	const struct build_tree *tree =
		plan_stock_tree(plan, arch, CONFIG_SMALL, &(struct error){ "" });

	return tree && tool_find(plan->arena, objtree_toolchain(tree->obj)->compiler, NULL);
}

struct strv plan_perf_files(struct arena *arena, const struct source *source,
			    const struct arch *arch)
{
	struct strv files = { 0 };

	vec_each(file, &source->list.files)
		if ((strstr(file->path, "/events/") || strstr(file->path, "/perf")) &&
		    path_kind(file->path) == PATH_C && path_is_perf(file->path) &&
		    !path_is_other_arch(file->path, arch->folder))
			strv_push(arena, &files, file->path);
	return files;
}

static void add_perf_folders(struct build_plan *plan, struct build_tree *tree)
{
	SCRATCH(scratch);
	struct strv files = plan_perf_files(scratch, plan->scope->source, tree->target->arch);

	vec_each(file, &files) {
		struct planned_file *planned = plan_file(plan, tree, *file);

		planned->for_checker = true;
		/* A changed header can break the files that the series leaves alone. */
		if (plan->scope->headers && planned->depth == DEPTH_NONE)
			planned->depth = DEPTH_SYNTAX;
	}
}

static bool place_step(struct build_plan *plan, const struct required_files *required,
		       unsigned int step, struct error *err)
{
	SCRATCH(scratch);
	struct strv peers = { 0 };

	vec_each(one, required)
		if ((*one)->step == step && !(*one)->included)
			strv_push(scratch, &peers, (*one)->file);
	vec_each(one, required) {
		if ((*one)->step != step)
			continue;
		progress_tick("finding a config for %s", (*one)->file);
		if (!config_search(plan, *one, &peers, err))
			return false;
	}
	return true;
}

/* The options that are set, or what @makefile builds, as one text. */
static const char *what_is_built(struct arena *arena, struct kbuild *kbuild, const char *makefile)
{
	const struct kconfig *config = kbuild_kconfig(kbuild);
	const struct compile_cmd *cmd = NULL;
	struct strv words = { 0 };

	if (config && !makefile) {
		vec_each(option, &config->values.entries)
			if (option->value)
				strv_add(arena, &words, option->key, option->value);
	} else if (config && compile_cmds_query(kbuild, &(struct strv){ &makefile, 1, 1 },
						&(struct error){ "" })) {
		cmd = compile_cmd_of(kbuild, makefile);
	}
	return strv_join(arena, cmd ? &cmd->builds : &words, " ");
}

/* An object that is no longer built leaves references undefined, which only a link shows. */
static bool builds_otherwise(const struct build_plan *plan, const struct build_tree *tree,
			     const char *makefile)
{
	SCRATCH(scratch);
	struct kbuild *base = plan_kbuild(plan, tree->obj, 0);
	const char *before = what_is_built(scratch, base, makefile);

	return !str_eq(
		before,
		what_is_built(scratch, plan_kbuild(plan, tree->obj, plan->scope->tip), makefile));
}

bool plan_runs_change(const struct build_plan *plan, const struct build_tree *tree)
{
	if (tree->runs_change || (plan->scope->kconfig && builds_otherwise(plan, tree, NULL)))
		return true;
	vec_each(path, &plan->scope->touched)
		if (!path_is_other_arch(*path, tree->target->arch->folder) &&
		    (path_is_linker_script(*path) ||
		     (path_kind(*path) == PATH_MAKEFILE && path_is_perf(*path) &&
		      builds_otherwise(plan, tree, *path))))
			return true;
	return false;
}

/* A driver that the target does not even enable leaves the rest of perf as it was. */
static bool bears_on_perf_folders(const struct build_plan *plan, const struct build_tree *tree)
{
	const struct series_scope *scope = plan->scope;

	if (scope->drivers_only)
		return scope->kconfig && builds_otherwise(plan, tree, NULL);
	return scope->perf || scope->headers;
}

bool plan_make(struct build_plan *plan, struct error *err)
{
	SCRATCH(scratch);
	struct required_files required = { 0 };

	for (size_t i = 0; i < plan->named; i++)
		if (bears_on_perf_folders(plan, plan->trees.at[i]))
			add_perf_folders(plan, plan->trees.at[i]);
	if (!required_files_collect(scratch, plan, &required, err))
		return false;
	/* Backwards, which leaves the trees prepared nearest to the base, where measuring starts. */
	for (unsigned int step = plan->scope->tip + 1; step-- > 0;)
		if (!place_step(plan, &required, step, err))
			return false;
	return true;
}
