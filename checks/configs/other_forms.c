// SPDX-License-Identifier: GPL-2.0-only
/* search_other_forms(): as a module, for 32 bits, in minimal configs, at home and with clang. */
#include "configs/search.h"

#include <string.h>

#include "base/str.h"
#include "configs/conditions.h"
#include "configs/live_blocks.h"
#include "kbuild/compile_cmd.h"
#include "kbuild/symbol.h"
#include "tree/makefile.h"

/* Each costs an object tree. */
#define MAX_OPTIONS_AROUND 4
#define MAX_DIVIDERS 4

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

static void lacks_compiler(struct config_search *search, const char *form, const struct arch *arch)
{
	left_out(search, form, CAUSE_NO_TOOL,
		 arena_printf(search->arena, "'make setup TARGETS=%s' adds the compiler",
			      arch->name));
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
static bool try_as_module(struct config_search *search, struct build_tree *tree,
			  const char *condition)
{
	const struct kconfig *config =
		strchr(condition, '(') ? kbuild_kconfig(search_kbuild(search, tree)) : NULL;

	search_reopen(search, false);
	return !config || makefile_condition_value(condition, &config->values) != 'm' ||
	       search_try(search, tree);
}

/* A header's inline function divides only in the files that call it. */
static bool add_dividers(struct config_search *search, struct build_tree *tree)
{
	static const char *const sources[] = { "*.c", NULL };
	struct view view = scope_view(search->plan->scope, search->required->step);
	const char *old = view_read_base(search->arena, &view, search->required->file);
	const char *text = view_read(search->arena, &view, search->required->file);
	struct strv lines = str_lines(search->arena, text ? text : ""), names = { 0 }, callers;
	size_t added = 0;

	for (unsigned int i = 0; i < lines.n; i++) {
		const char *line = lines.at[i];

		if ((strstr(line, " / ") || strstr(line, " % ") || strstr(line, "/= ") ||
		     strstr(line, "%= ")) &&
		    !(old && strstr(old, line)))
			strv_add(search->arena, &names, symbol_at(search->arena, &lines, i + 1));
	}
	if (!names.n)
		return true;
	if (!view_search(search->arena, search->plan->workspace->cache, &view,
			 arena_printf(search->arena, "\\b(%s)\\b",
				      strv_join(search->arena, &names, "|")),
			 sources, &callers, search->err))
		return false;
	vec_each(caller, &callers)
		if (path_kind(*caller) == PATH_C &&
		    !kbuild_rules_out(search_kbuild(search, tree), *caller) &&
		    added++ < MAX_DIVIDERS)
			plan_file(search->plan, tree, *caller)->depth = DEPTH_OBJECT;
	return true;
}

/* The blocks that allmodconfig leaves out, in configs like those that have them on 64 bits. */
static bool try_like_homes(struct config_search *search, const struct arch *arch)
{
	vec_each(home, &search->homes) {
		const struct target *like = home->tree->target;
		struct build_tree *stock;

		if (!search->open.n || !str_eq(like->arch->folder, arch->folder) ||
		    (like->kind != CONFIG_SMALL && like->kind != CONFIG_ALL_MODULES))
			continue;
		stock = plan_stock_tree(search->plan, arch, like->kind, search->err);
		if (!stock ||
		    !try_form(search, plan_variant(search->plan, stock->target, &stock->flips,
						   &home->tree->flips, search->err)))
			return false;
	}
	return true;
}

/* 64-bit division and pointer casts are the usual faults of code that was tried on one machine. */
static bool try_32_bits(struct config_search *search, const char *condition)
{
	const struct required_file *required = search->required;
	struct build_plan *plan = search->plan;
	const struct arch *arch;

	search_reopen(search, true);
	for (size_t i = 0; (arch = arch_at(i)) && search->open.n; i++) {
		bool whole = strv_has(&search->open, "");

		if (arch->bits != 32 || path_is_other_arch(required->anchor, arch->folder) ||
		    (!whole &&
		     !strcasestr(strv_join(search->arena, &search->open, ""), arch->name)))
			continue;
		if (!plan_has_compiler(plan, arch)) {
			if (whole &&
			    plan_settings(plan, arch, condition, true, &(struct strv){ 0 }))
				lacks_compiler(search, "for 32 bits", arch);
		} else if (!try_all_modules(search, arch) ||
			   (!strv_has(&search->open, "") &&
			    (!try_like_homes(search, arch) ||
			     (required->included &&
			      !add_dividers(search, plan_stock_tree(plan, arch, CONFIG_ALL_MODULES,
								    search->err)))))) {
			return false;
		}
	}
	return true;
}

static bool try_on(struct config_search *search, const struct arch *arch, const char *form)
{
	struct build_plan *plan = search->plan;

	vec_each(home, &search->homes)
		if (home->tree->target->arch == arch)
			return true;
	search_reopen(search, true);
	if (!plan->other_arches) {
		strv_pushf(plan->arena, &plan->notes,
			   "%s was not compiled %s: '--target %s' adds that.",
			   search->required->file, form, arch->name);
	} else if (!plan_has_compiler(plan, arch)) {
		lacks_compiler(search, form, arch);
	} else if (!try_all_modules(search, arch)) {
		return false;
	} else if (strv_has(&search->open, "") && !search->required->included) {
		left_out(search, form, CAUSE_OTHER_CONFIG, "its allmodconfig leaves it out");
	}
	return true;
}

/* Its own, if it has COMPILE_TEST to thank for its home. Else a new driver must not count on x86. */
static bool try_other_arch(struct config_search *search, const struct tree_blocks *home,
			   const char *condition)
{
	const struct required_file *required = search->required;
	const struct arch *arch = home->tree->target->arch, *other = arch_find("arm64");
	struct build_plan *plan = search->plan;
	struct strv unused = { 0 };

	if (plan_settings(plan, arch, condition, false, &unused))
		return !(required->is_new || required->reconfigured) ||
		       !str_starts(required->file, "drivers/") ||
		       !plan_settings(plan, other, condition, true, &unused) ||
		       try_on(search, other, "for arm64, which its Kconfig entry allows");
	if (!plan_settings(plan, arch, condition, true, &unused))
		return true;
	arch = plan_own_arch(plan, home->host);
	if (!arch)
		left_out(search, "for its own architecture", CAUSE_NO_TARGET,
			 "perfvet has no target for that");
	return !arch ||
	       try_on(search, arch,
		      arena_printf(search->arena, "for %s, its own architecture", arch->name));
}

/* Each architecture that was named has all its forms, so that a shard does what one run would. */
static bool starts_arch(const struct config_search *search, const struct tree_blocks *home)
{
	const struct arch *arch = home->tree->target->arch;

	return home == search->homes.at ||
	       (home[-1].tree->target->arch != arch && plan_names_arch(search->plan, arch));
}

static bool try_clang(struct config_search *search)
{
	struct build_plan *plan = search->plan;

	vec_each(home, &search->homes) {
		const struct build_tree *from = home->tree;
		struct target *target = arena_make(plan->arena, struct target);

		if (starts_arch(search, home))
			search_reopen(search, true);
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

	if (!search->plan->other_arches ||
	    path_is_other_arch(search->required->anchor, other->folder) ||
	    !is_set(search, minimal, option))
		return true;
	if (!find_minimal(search, other, condition, &tree))
		return false;
	if (!tree || strv_has(&tree->flips, arena_printf(search->arena, "%s=y", option)))
		return true;
	search_reopen(search, false);
	if (plan_has_compiler(search->plan, other))
		return is_set(search, tree, option) || try_form(search, tree);
	lacks_compiler(search, arena_printf(search->arena, "without %s", option), other);
	return true;
}

/* Whether the file has an #if on another option, whose code may rely on that of @option. */
static bool has_other_options(const struct config_search *search, const char *option)
{
	struct strv options = { 0 };

	vec_each(block, &search->blocks.all)
		conditions_options(search->arena, block->conditions, &options);
	return options.n > (strv_has(&options, option) ? 1 : 0);
}

/* The changed #if blocks, with no other option than theirs. */
static bool try_on_alone(struct config_search *search, const struct build_tree *minimal,
			 const char *condition, const struct strv *options)
{
	const struct arch *arch = minimal->target->arch;
	struct build_tree *tree = NULL;
	const char *all = condition;

	vec_each(option, options) {
		const char *more =
			arena_printf(search->arena, "%s && %s", all, *option + strlen("CONFIG_"));

		if (!is_set(search, minimal, *option) &&
		    plan_settings(search->plan, arch, more, true, &(struct strv){ 0 }))
			all = more;
	}
	search_reopen(search, true);
	return all == condition ||
	       (find_minimal(search, arch, all, &tree) && (!tree || try_form(search, tree)));
}

/* An option of a changed #if turned off, with all else as it was. */
static bool try_off_alone(struct config_search *search, const struct build_tree *minimal,
			  const char *condition, const char *option)
{
	const struct build_tree *from = NULL;
	struct build_tree *tree;
	struct strv off = { 0 };

	vec_each(home, &search->homes)
		if (!from && home->tree->target->arch == minimal->target->arch &&
		    is_set(search, home->tree, option))
			from = home->tree;
	if (!from || (!is_set(search, minimal, option) && !has_other_options(search, option)))
		return true;
	strv_pushf(search->plan->arena, &off, "%s=n", option);
	tree = plan_variant(search->plan, from->target, &from->flips, &off, search->err);
	search_reopen(search, false);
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

	search_reopen(search, false);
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
	if (!try_on_alone(search, minimal, condition, &options))
		return false;
	for (size_t i = 0; i < options.n && i < MAX_OPTIONS_AROUND; i++)
		if (!try_off_alone(search, minimal, condition, options.at[i]))
			return false;
	if (options.n > MAX_OPTIONS_AROUND)
		strv_pushf(search->plan->arena, &search->plan->notes,
			   "%s changes under %zu options. The first %d were turned off one by one.",
			   search->required->file, options.n, MAX_OPTIONS_AROUND);
	return !uses_perf(search) || try_without(search, minimal, condition, "CONFIG_PERF_EVENTS");
}

bool search_other_forms(struct config_search *search)
{
	const struct required_file *required = search->required;
	const struct series_scope *scope = search->plan->scope;
	struct view view = scope_view(scope, required->step);
	const struct tree_blocks *home = search->homes.at;
	struct build_tree *modular;
	const char *condition;

	/* Those of the targets that may not be added come last. */
	while (search->homes.n && !search->homes.at[search->homes.n - 1].claimed)
		search->homes.n--;
	if (!search->plan->compiles || !search->homes.n ||
	    (required->urgency != REQUIRED_TOUCHED && !required->reconfigured) ||
	    scope_adds_enumerators(scope, required->file))
		return true;
	condition = makefile_condition(search->arena, &view, home->host);
	search->extra = true;
	/* A fault is told of the first tree that has it, so this one must come before i386's. */
	modular = plan_stock_tree(search->plan, home->tree->target->arch, CONFIG_ALL_MODULES,
				  search->err);
	if (!modular || (!required->included && !try_as_module(search, modular, condition)))
		return false;
	search->ends_only = !str_starts(required->file, "drivers/");
	if (!try_32_bits(search, condition))
		return false;
	search->ends_only = true;
	/* The other forms are of the tip, where this entry's file or block is gone. */
	if (required->step < scope->tip)
		return true;
	vec_each(first, &search->homes)
		if (starts_arch(search, first) &&
		    !try_minimal(search, first->tree->target->arch, condition))
			return false;
	return try_other_arch(search, home, condition) && try_clang(search);
}
