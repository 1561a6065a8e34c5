// SPDX-License-Identifier: GPL-2.0-only
/* search_other_forms(): as a module, for 32 bits, in minimal configs, at home and with clang. */
#include "configs/search.h"

#include <string.h>

#include "base/str.h"
#include "configs/conditions.h"
#include "configs/live_blocks.h"
#include "tree/makefile.h"

/* Each costs an object tree or two. */
#define MAX_OPTIONS_AROUND 4

static void reopen(struct config_search *search, bool with_blocks)
{
	search->open = with_blocks ? search->required->blocks : (struct strv){ 0 };
	if (!with_blocks)
		strv_push(search->arena, &search->open, "");
}

static void left_out(struct config_search *search, const char *form, enum cause cause,
		     const char *why)
{
	static const struct planned_file compiled = { .depth = DEPTH_OBJECT };
	struct build_plan *plan = search->plan;
	struct plan_entry *entry = search_entry(search, "", cause, why);

	entry->host = &compiled;
	entry->what = arena_printf(plan->arena, "%s %s", entry->file, form);
	strv_pushf(plan->arena, &plan->notes, "%s was not compiled %s: %s.", entry->file, form,
		   why);
}

/* An old kernel may not take a new clang, nor every minimal config. That is not the series' fault. */
static bool try_form(struct config_search *search, struct build_tree *tree)
{
	struct kbuild *base = tree ? plan_kbuild(search->plan, tree->obj, 0) : NULL;

	if (!tree || !search->open.n ||
	    live_blocks(search->arena, search->plan->workspace->cache, search_kbuild(search, tree),
			search->required, search->peers, search->err) ||
	    kbuild_prepare(base, search->err) || !kbuild_refusal(base))
		return search_try(search, tree);
	left_out(search, arena_printf(search->arena, "in %s", tree->target->name), CAUSE_AS_IN_BASE,
		 "make refuses that config in the base too");
	return true;
}

static bool try_all_modules(struct config_search *search, const struct arch *arch)
{
	return try_form(search,
			plan_stock_tree(search->plan, arch, CONFIG_ALL_MODULES, search->err));
}

/* Built-in code may call what a module may not, so what can be a module is compiled as one. */
static bool try_as_module(struct config_search *search, const struct arch *arch)
{
	struct view view = scope_view(search->plan->scope, search->required->step);
	const char *condition = makefile_condition(search->arena, &view, search->required->file);
	struct build_tree *tree =
		strchr(condition, '(') ?
			plan_stock_tree(search->plan, arch, CONFIG_ALL_MODULES, search->err) :
			NULL;
	const struct kconfig *config = tree ? kbuild_kconfig(search_kbuild(search, tree)) : NULL;

	reopen(search, false);
	return !config || makefile_condition_value(condition, &config->values) != 'm' ||
	       search_try(search, tree);
}

/* 64-bit division and pointer casts are the usual faults of code that was tried on one machine. */
static bool try_32_bits(struct config_search *search, const char *condition)
{
	const struct required_file *required = search->required;
	struct build_plan *plan = search->plan;
	const struct arch *arch;

	reopen(search, true);
	for (size_t i = 0; (arch = arch_at(i)) && strv_has(&search->open, ""); i++) {
		if (arch->bits != 32 || path_is_other_arch(required->anchor, arch->folder))
			continue;
		if (plan_has_compiler(plan, arch)) {
			if (!try_all_modules(search, arch))
				return false;
		} else if (plan_settings(plan, arch, condition, true, &(struct strv){ 0 })) {
			left_out(search, "for 32 bits", CAUSE_NO_TOOL,
				 arena_printf(search->arena,
					      "'make setup TARGETS=%s' adds the compiler",
					      arch->name));
		}
	}
	return true;
}

static bool try_own_arch(struct config_search *search, const struct tree_blocks *home,
			 const char *condition)
{
	struct build_plan *plan = search->plan;
	const struct arch *arch = NULL;

	if (!plan_settings(plan, home->tree->target->arch, condition, false, &(struct strv){ 0 }))
		arch = plan_own_arch(plan, home->host);
	vec_each(other, &search->homes)
		if (other->tree->target->arch == arch)
			return true;
	if (!arch)
		return true;
	reopen(search, true);
	if (!plan->other_arches)
		strv_pushf(
			plan->arena, &plan->notes,
			"%s was compiled under COMPILE_TEST alone; '--target %s' is its own architecture.",
			search->required->file, arch->name);
	else if (!plan_has_compiler(plan, arch))
		left_out(search,
			 arena_printf(search->arena, "for %s, its own architecture", arch->name),
			 CAUSE_NO_TOOL,
			 arena_printf(search->arena, "'make setup TARGETS=%s' adds the compiler",
				      arch->name));
	else
		return try_all_modules(search, arch);
	return true;
}

static bool try_clang(struct config_search *search)
{
	struct build_plan *plan = search->plan;

	reopen(search, true);
	vec_each(home, &search->homes) {
		const struct build_tree *from = home->tree;
		struct target *target = arena_make(plan->arena, struct target);

		if (strstr(objtree_toolchain(from->obj)->compiler, "clang"))
			continue;
		if (!toolchain_has_clang(from->target->arch)) {
			left_out(search, "with clang", CAUSE_NO_TOOL,
				 "'perfvet setup' installs one that this kernel takes");
			break;
		}
		*target = *from->target;
		target->name = arena_printf(plan->arena, "%s+clang", target->name);
		target->clang = true;
		if (!try_form(search, plan_tree(plan, target, &from->flips, search->err)))
			return false;
	}
	return true;
}

/* Sets @tree to the smallest config of @arch in which @condition holds, or to NULL if none does. */
static bool find_minimal(struct config_search *search, const struct arch *arch,
			 const char *condition, struct build_tree **tree)
{
	const struct target minimal = { arena_printf(search->plan->arena, "%s:minimal", arch->name),
					arch, .kind = CONFIG_MINIMAL };
	struct strv lines = { 0 };

	*tree = NULL;
	if (!plan_settings(search->plan, arch, condition, true, &lines))
		return true;
	strv_sort(&lines);
	*tree = plan_variant(search->plan, &minimal, &(struct strv){ 0 }, &lines, search->err);
	return *tree != NULL;
}

static bool is_set(const struct config_search *search, const struct build_tree *tree,
		   const char *option)
{
	return kbuild_config(search_kbuild(search, tree), option) != NULL;
}

/* For an option that x86 forces on, such as PERF_EVENTS: the minimal config of arm64. */
static bool try_without(struct config_search *search, const struct build_tree *minimal,
			const char *condition, const char *option)
{
	const struct arch *other = arch_find("arm64");
	struct build_tree *tree = NULL;

	if (search->plan->other_arches &&
	    !path_is_other_arch(search->required->anchor, other->folder) &&
	    is_set(search, minimal, option) && plan_has_compiler(search->plan, other) &&
	    !find_minimal(search, other, condition, &tree))
		return false;
	reopen(search, false);
	return !tree || strv_has(&tree->flips, arena_printf(search->arena, "%s=y", option)) ||
	       is_set(search, tree, option) || try_form(search, tree);
}

/* Whether the file has an #if on another option, whose code may rely on that of @option. */
static bool has_other_options(const struct config_search *search, const char *option)
{
	struct strv options = { 0 };

	vec_each(block, &search->blocks.all)
		conditions_options(search->arena, block->conditions, &options);
	return options.n > (strv_has(&options, option) ? 1 : 0);
}

/* An option of a changed #if: on with all else off, and off with all else as it was. */
static bool try_around(struct config_search *search, const struct build_tree *minimal,
		       const char *condition, const char *option)
{
	const struct build_tree *from = NULL;
	struct build_tree *tree = NULL;
	struct strv off = { 0 };

	if (!is_set(search, minimal, option) &&
	    !find_minimal(
		    search, minimal->target->arch,
		    arena_printf(search->arena, "%s && %s", condition, option + strlen("CONFIG_")),
		    &tree))
		return false;
	reopen(search, true);
	if (tree && !try_form(search, tree))
		return false;
	vec_each(home, &search->homes)
		if (!from && is_set(search, home->tree, option))
			from = home->tree;
	if (!from || (!is_set(search, minimal, option) && !has_other_options(search, option)))
		return true;
	strv_pushf(search->plan->arena, &off, "%s=n", option);
	tree = plan_variant(search->plan, from->target, &from->flips, &off, search->err);
	reopen(search, false);
	if (tree && is_set(search, tree, option))
		return try_without(search, minimal, condition, option);
	return try_form(search, tree);
}

static bool uses_perf(const struct config_search *search)
{
	struct view view = scope_view(search->plan->scope, search->required->step);
	const char *text = view_read(search->arena, &view, search->required->file);

	return text && strstr(text, "perf_");
}

static bool try_minimal(struct config_search *search, const struct arch *arch,
			const char *condition)
{
	struct build_tree *minimal;
	struct strv options = { 0 };

	reopen(search, false);
	if (!find_minimal(search, arch, condition, &minimal) ||
	    (minimal && !try_form(search, minimal)))
		return false;
	if (search->open.n && !search->required->included)
		left_out(search, "in a minimal config", CAUSE_OTHER_CONFIG,
			 "perfvet cannot tell from the Kconfig files which options it needs");
	if (search->open.n)
		return true;
	vec_each(conditions, &search->required->blocks)
		conditions_options(search->arena, *conditions, &options);
	for (size_t i = 0; i < options.n && i < MAX_OPTIONS_AROUND; i++)
		if (!try_around(search, minimal, condition, options.at[i]))
			return false;
	if (options.n > MAX_OPTIONS_AROUND)
		strv_pushf(
			search->plan->arena, &search->plan->notes,
			"%s changes under %zu options. The first %d were turned on and off one by one.",
			search->required->file, options.n, MAX_OPTIONS_AROUND);
	return !uses_perf(search) || try_without(search, minimal, condition, "CONFIG_PERF_EVENTS");
}

bool search_other_forms(struct config_search *search)
{
	const struct required_file *required = search->required;
	const struct series_scope *scope = search->plan->scope;
	struct view view = scope_view(scope, required->step);
	const struct tree_blocks *home = search->homes.at;
	const struct arch *arch;
	const char *condition;

	if (!search->plan->compiles || !search->homes.n ||
	    (required->urgency != REQUIRED_TOUCHED && !required->reconfigured) ||
	    scope_adds_enumerators(scope, required->file))
		return true;
	arch = home->tree->target->arch;
	condition = makefile_condition(search->arena, &view, home->host);
	search->extra = true;
	if (!required->included && !try_as_module(search, arch))
		return false;
	search->ends_only = !str_starts(required->file, "drivers/");
	if (!try_32_bits(search, condition))
		return false;
	search->ends_only = true;
	/* The other forms are of the tip, where this entry's file or block is gone. */
	return required->step < scope->tip ||
	       (try_minimal(search, arch, condition) && try_own_arch(search, home, condition) &&
		try_clang(search));
}
