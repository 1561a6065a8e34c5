// SPDX-License-Identifier: GPL-2.0-only
#include "configs/config_search.h"

#include <string.h>

#include "base/str.h"
#include "configs/conditions.h"
#include "configs/live_blocks.h"
#include "configs/search.h"
#include "tree/makefile.h"

#define MAX_FLIP_DEPTH 2

struct kbuild *search_kbuild(const struct config_search *search, const struct build_tree *tree)
{
	return plan_kbuild(search->plan, tree->obj, search->required->step);
}

struct plan_entry *search_entry(const struct config_search *search, const char *conditions,
				enum cause cause, const char *why)
{
	const struct required_file *required = search->required;
	struct arena *arena = search->plan->arena;
	struct planned_file *itself = arena_make(arena, struct planned_file);
	struct plan_entry *entry = vec_add(arena, &search->plan->entries);
	const char *file = arena_strdup(arena, required->file);

	*itself = (struct planned_file){ file, required->kind == PATH_C || required->included,
					 .depth = DEPTH_OBJECT };
	*entry = (struct plan_entry){ file,	      file,
				      itself,	      .step = required->step,
				      .cause = cause, .why = arena_strdup(arena, why) };
	vec_each(block, &search->blocks.all)
		if (*conditions && entry->what == file && str_eq(block->conditions, conditions))
			entry->what =
				arena_printf(arena, "%s:%u: %s", file, block->line, block->label);
	return entry;
}

static void claim(const struct config_search *search, struct build_tree *tree, const char *file)
{
	const struct required_file *required = search->required;
	struct planned_file *planned = plan_file(search->plan, tree, file);
	/* perf asserts its layouts with BUILD_BUG_ON(), which only the optimiser evaluates. */
	enum compile_depth depth =
		path_is_public_header(required->file) && !path_is_perf(required->file) ?
			DEPTH_SYNTAX :
			DEPTH_OBJECT;

	tree->needed |= !search->extra;
	planned->for_checker |= !search->extra && path_kind(file) == PATH_C;
	if (depth > planned->depth)
		planned->depth = depth;
	for (unsigned int step = 1; !search->ends_only && step <= search->plan->scope->tip; step++)
		planned->claimed[step] |= required->claimed[step];
}

static void claim_host(const struct config_search *search, struct build_tree *tree,
		       const char *host)
{
	if (search->required->included)
		claim(search, tree, host);
	else
		vec_each(name, &search->required->names)
			claim(search, tree, *name);
}

static void place_block(struct config_search *search, struct build_tree *tree, const char *host,
			const char *conditions)
{
	const struct required_file *required = search->required;
	struct plan_entry *entry;

	if (!search->may_claim) {
		search_entry(
			search, conditions, CAUSE_NO_CONFIG,
			arena_printf(search->arena,
				     "no target that was named compiles it; run 'perfvet check "
				     "--target %s' too, or name no target",
				     tree->target->arch->name));
		return;
	}
	claim_host(search, tree, host);
	tree->runs_change |= required->urgency == REQUIRED_TOUCHED && path_is_perf(required->file);
	if (search->extra || required->urgency == REQUIRED_OPTIONAL)
		return;
	entry = search_entry(search, conditions, CAUSE_NONE, NULL);
	entry->tree = tree;
	entry->host = plan_file(search->plan, tree, host);
}

/* Takes out of the open blocks those that are in @live. */
static void settle(struct config_search *search, struct build_tree *tree, const char *host,
		   const struct strv *live)
{
	struct strv rest = { 0 };

	vec_each(conditions, &search->open) {
		if (strv_has(live, *conditions))
			place_block(search, tree, host, *conditions);
		else
			strv_push(search->arena, &rest, *conditions);
	}
	search->open = rest;
}

/* The stages meet the same failure, and tell a patch that breaks make from a broken machine. */
static void give_up_on(struct config_search *search, struct build_tree *tree)
{
	const struct strv *hosts = &search->required->hosts;
	struct plan_entry *entry = search_entry(
		search, "",
		kbuild_refusal(search_kbuild(search, tree)) ? CAUSE_NONE : CAUSE_TOOL_FAILED,
		search->err->text);

	entry->tree = tree;
	search->open = (struct strv){ 0 };
	claim_host(search, tree, hosts->n ? hosts->at[hosts->n - 1] : search->required->file);
}

bool search_try(struct config_search *search, struct build_tree *tree)
{
	struct tree_blocks home = { .tree = tree, .claimed = search->may_claim };
	const json_t *hosts;
	const char *host;
	json_t *live;

	if (!tree || !search->open.n ||
	    path_is_other_arch(search->required->anchor, tree->target->arch->folder))
		return tree != NULL;
	hosts = live_blocks(search->arena, search->plan->workspace->cache,
			    search_kbuild(search, tree), search->required, search->peers,
			    search->err);
	if (!hosts)
		give_up_on(search, tree);
	json_object_foreach((json_t *)hosts, host, live) {
		home.live = json_get_strv(search->arena, hosts, host);
		home.host = home.host ? home.host : host;
		settle(search, tree, host, &home.live);
	}
	if (home.live.n && !search->extra)
		vec_push(search->arena, &search->homes, home);
	return true;
}

/* The options in the outermost #if that keeps an open block out of @home. */
static struct strv blocking_options(const struct config_search *search,
				    const struct tree_blocks *home)
{
	struct strv options = { 0 };

	vec_each(conditions, &search->open)
		conditions_options(search->arena,
				   conditions_first_dead(search->arena, *conditions, &home->live),
				   &options);
	return options;
}

/* Configuring is much cheaper than preparing, and often shows that a tree cannot help. */
static bool try_if_different(struct config_search *search, struct build_tree *tree,
			     const struct build_tree *from, const struct strv *options)
{
	bool differs = !tree || !kbuild_kconfig(search_kbuild(search, tree));

	vec_each(option, options)
		differs = differs || !str_eq(kbuild_config(search_kbuild(search, tree), *option),
					     kbuild_config(search_kbuild(search, from), *option));
	return !differs || search_try(search, tree);
}

static bool try_flipped(struct config_search *search, const struct build_tree *from,
			const struct strv *options)
{
	struct strv lines = { 0 };

	if (!search->open.n)
		return true;
	if (!kbuild_configure(search_kbuild(search, from), search->err))
		return false;
	vec_each(option, options)
		strv_pushf(search->plan->arena, &lines, "%s=%c", *option,
			   kbuild_config(search_kbuild(search, from), *option) ? 'n' : 'y');
	return try_if_different(
		search, plan_variant(search->plan, from->target, &from->flips, &lines, search->err),
		from, options);
}

/* Flips each option alone, then all together. A home found so is flipped in its turn. */
static bool try_flips(struct config_search *search, size_t first_home)
{
	for (size_t i = first_home; i < search->homes.n && search->open.n; i++) {
		const struct build_tree *from = search->homes.at[i].tree;
		struct strv options = blocking_options(search, &search->homes.at[i]);

		if (from->flips.n >= MAX_FLIP_DEPTH)
			continue;
		for (size_t n = 0; n < options.n; n++)
			if (!try_flipped(search, from, &(struct strv){ &options.at[n], 1, 1 }))
				return false;
		if (options.n > 1 && !try_flipped(search, from, &options))
			return false;
	}
	return true;
}

static bool try_arch(struct config_search *search, const struct arch *arch)
{
	if (!plan_has_compiler(search->plan, arch)) {
		strv_push_unique(search->arena, &search->missing, arch->name);
		return true;
	}
	return search_try(search, plan_stock_tree(search->plan, arch, CONFIG_SMALL, search->err)) &&
	       (!search->open.n ||
		search_try(search,
			   plan_stock_tree(search->plan, arch, CONFIG_ALL_MODULES, search->err)));
}

static bool might_help(struct config_search *search, const struct arch *arch, bool *might)
{
	*might = !plan_names_arch(search->plan, arch) &&
		 !path_is_other_arch(search->required->anchor, arch->folder);
	if (!*might || strv_has(&search->open, ""))
		return true;
	*might = false;
	vec_each(conditions, &search->open) {
		const char *dead = conditions_first_dead(search->arena, *conditions,
							 &search->homes.at[0].live);

		if (!*might && !conditions_may_change(search->plan, dead, arch, might, search->err))
			return false;
	}
	return true;
}

static bool try_other_arches(struct config_search *search)
{
	const struct arch *arch;
	size_t first_home = search->homes.n;

	search->may_claim = search->plan->other_arches;
	for (size_t i = 0; (arch = arch_at(i)) && search->open.n; i++) {
		bool might;

		if (!might_help(search, arch, &might) || (might && !try_arch(search, arch)))
			return false;
		/* x86 forces some options on; try flipping them on the first other architecture only. */
		if (first_home < search->homes.n && !try_flips(search, first_home))
			return false;
		if (first_home < search->homes.n)
			first_home = SIZE_MAX;
	}
	search->may_claim = true;
	return true;
}

/* Each named target compiles all that it can, so that a shard does what one run would. */
static bool try_named(struct config_search *search)
{
	struct strv open = search->required->blocks;

	for (size_t i = 0; i < search->plan->named; i++) {
		struct build_tree *tree = search->plan->trees.at[i];
		struct strv still = { 0 };

		search->open = search->required->blocks;
		if (!search_try(search, tree) ||
		    (search->open.n &&
		     !search_try(search, plan_stock_tree(search->plan, tree->target->arch,
							 CONFIG_ALL_MODULES, search->err))))
			return false;
		vec_each(conditions, &open)
			if (strv_has(&search->open, *conditions))
				strv_push(search->arena, &still, *conditions);
		open = still;
	}
	search->open = open;
	return true;
}

static const char *why_left_out(struct config_search *search, const char *conditions)
{
	const struct required_file *required = search->required;
	struct view view = scope_view(search->plan->scope, required->step);

	if (search->missing.n)
		return arena_printf(search->arena,
				    "no config compiles it with the compilers that are installed; "
				    "'make setup TARGETS=%s' adds those that might",
				    strv_join(search->arena, &search->missing, ","));
	if (!*conditions && required->included && !required->hosts.n)
		return "no file includes it";
	if (!*conditions && !required->included && !makefile_names(&view, required->file))
		return "no Makefile builds it; add it to one";
	if (*conditions && !strstr(conditions, "CONFIG_"))
		return "no option controls it; define its macro, as in 'KCFLAGS=-DNAME perfvet check'";
	return "perfvet found no config that compiles it; name one with 'perfvet check --target "
	       "ARCH:path/to/.config'";
}

static struct plan_entry *add_gap(struct config_search *search, const char *conditions)
{
	enum urgency urgency = search->required->urgency;

	if (urgency == REQUIRED_BUILD_FILE && !search->missing.n)
		return search_entry(search, conditions, CAUSE_OTHER_CONFIG,
				    "no target reads it; --target names others");
	if (urgency == REQUIRED_INCLUDER && !search->missing.n)
		return search_entry(search, conditions, CAUSE_OTHER_CONFIG,
				    "it includes a changed header, but no config compiles it");
	return search_entry(search, conditions, CAUSE_NO_CONFIG, why_left_out(search, conditions));
}

static bool report_open(struct config_search *search)
{
	bool whole = strv_has(&search->open, "");
	struct strv live = { 0 };

	/* An <asm/...> line names another header on each architecture. */
	if (!str_eq(search->required->anchor, search->required->file))
		return true;
	vec_each(home, &search->homes)
		strv_push_all(search->arena, &live, home->live.at);
	vec_each(conditions, &search->open) {
		if ((!whole || !**conditions) &&
		    !conditions_excuse(search->plan, *conditions, &live,
				       add_gap(search, *conditions), search->err))
			return false;
	}
	return true;
}

void search_reopen(struct config_search *search, bool with_blocks)
{
	search->open = with_blocks ? search->required->blocks : (struct strv){ 0 };
	if (!with_blocks)
		strv_push(search->arena, &search->open, "");
}

/* A Makefile's lines depend on options, so allmodconfig reads it too. */
static bool place_build_file(struct config_search *search, const char *text)
{
	const struct required_file *required = search->required;

	if (text && ((str_starts(required->file, "arch/") && !try_other_arches(search)) ||
		     !report_open(search)))
		return false;
	if (required->kind != PATH_MAKEFILE || !text || !strstr(text, "CONFIG_"))
		return true;
	for (size_t i = 0, count = search->homes.n; i < count; i++) {
		const struct arch *arch = search->homes.at[i].tree->target->arch;

		search->extra = true;
		search_reopen(search, false);
		if (!search_try(search, plan_stock_tree(search->plan, arch, CONFIG_ALL_MODULES,
							search->err)))
			return false;
	}
	return true;
}

bool config_search(struct build_plan *plan, const struct required_file *required,
		   const struct strv *peers, struct error *err)
{
	SCRATCH(scratch);
	struct view view = scope_view(plan->scope, required->step);
	const char *text = view_read(scratch, &view, required->file);
	struct config_search search = {
		.arena = scratch,
		.plan = plan,
		.required = required,
		.peers = peers,
		.blocks = blocks_scan(scratch, text ? text : ""),
		.may_claim = true,
		.err = err,
	};
	bool hopeless =
		required->included ? !required->hosts.n : !makefile_names(&view, required->file);

	if (!try_named(&search))
		return false;
	if (required->urgency == REQUIRED_BUILD_FILE)
		return place_build_file(&search, text);
	if (required->urgency == REQUIRED_OPTIONAL)
		return search_other_forms(&search);
	if (!try_flips(&search, 0))
		return false;
	if ((!hopeless || search.homes.n || str_starts(required->file, "arch/")) &&
	    !try_other_arches(&search))
		return false;
	return report_open(&search) && search_other_forms(&search);
}
