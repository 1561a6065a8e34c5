// SPDX-License-Identifier: GPL-2.0-only
#include "configs/config_search.h"

#include <string.h>

#include "base/str.h"
#include "base/tool.h"
#include "configs/blocks.h"
#include "configs/conditions.h"
#include "configs/live_blocks.h"
#include "tree/makefile.h"

#define MAX_FLIP_DEPTH 2

/* A tree that compiles the file, with the blocks that are live in it. */
struct home {
	struct tree *tree;
	struct strv live;
};

struct hunt {
	struct arena *arena;
	struct run *run;
	const struct need *need;
	const struct strv *peers;
	struct blocks blocks;
	struct strv open; /* the conditions that no tree has compiled yet */
	VEC(struct home) homes;
	bool may_claim; /* false while looking at a target that may not be added */
	bool extra; /* the file is covered already, and this is for another form of it */
	struct strv missing; /* packages of compilers that might have helped */
	struct error *err;
};

static const char *describe(const struct hunt *hunt, const char *conditions)
{
	vec_each(block, &hunt->blocks.all)
		if (*conditions && str_eq(block->conditions, conditions))
			return arena_printf(hunt->arena, "%s:%u: %s", hunt->need->file, block->line,
					    block->label);
	return hunt->need->file;
}

static void cover(const struct hunt *hunt, enum coverage_kind kind, const char *conditions,
		  const char *why, const char *target)
{
	for (enum stage stage = STAGE_SPARSE; stage <= STAGE_BUILD; stage++) {
		bool assembly = path_kind(hunt->need->file) == PATH_ASSEMBLY;

		if (hunt->run->stages[stage] && !(stage == STAGE_SPARSE && assembly))
			result_cover(hunt->run->result, kind,
				     &(struct coverage){ stage_names[stage],
							 describe(hunt, conditions), why, target,
							 hunt->need->file, .patch = 0 });
	}
}

static void claim(const struct hunt *hunt, struct tree *tree, const char *file)
{
	const struct need *need = hunt->need;
	struct subject *subject = tree_subject(hunt->run, tree, file);
	/* perf asserts its layouts with BUILD_BUG_ON(), which only the optimiser judges. */
	enum depth depth = path_is_public_header(need->file) && !path_is_perf(need->file) ?
				   DEPTH_SYNTAX :
				   DEPTH_OBJECT;

	subject->sparse |= !hunt->extra && path_kind(file) == PATH_C;
	if (depth > subject->depth)
		subject->depth = depth;
	for (unsigned int step = 1; step <= hunt->run->tip; step++)
		subject->claimed[step] |= need->claimed[step];
}

static void claim_host(const struct hunt *hunt, struct tree *tree, const char *host)
{
	if (hunt->need->included)
		claim(hunt, tree, host);
	else
		vec_each(name, &hunt->need->names)
			claim(hunt, tree, *name);
}

/* Takes out of the open blocks those that are in @live. Returns whether there were any. */
static bool settle(struct hunt *hunt, struct tree *tree, const struct strv *live)
{
	const struct target *target = tree->kbuild->target;
	struct strv rest = { 0 };
	size_t before = hunt->open.n;

	vec_each(conditions, &hunt->open) {
		if (!strv_has(live, *conditions))
			strv_push(hunt->arena, &rest, *conditions);
		else if (!hunt->may_claim)
			cover(hunt, UNCHECKED, *conditions,
			      arena_printf(
				      hunt->arena,
				      "no target that was named compiles it; run 'perfvet check "
				      "--target %s' too, or name no target",
				      target->arch->name),
			      NULL);
		else if (!hunt->extra && (**conditions || hunt->need->included))
			cover(hunt, CHECKED, *conditions, NULL, target->name);
	}
	hunt->open = rest;
	return rest.n < before;
}

/* The measurements will say whether a patch broke the tree, or the machine cannot make it. */
static void give_up_on(struct hunt *hunt, struct tree *tree)
{
	if (!tree->kbuild->failure)
		cover(hunt, UNCHECKED, "", hunt->err->text, tree->kbuild->target->name);
	tree->suspect = true;
	hunt->open = (struct strv){ 0 };
	claim_host(hunt, tree, hunt->need->hosts.n ? hunt->need->hosts.at[0] : hunt->need->file);
}

static bool try_tree(struct hunt *hunt, struct tree *tree)
{
	struct home home = { .tree = tree };
	const json_t *reach;
	const char *host;
	json_t *live;

	if (!tree || !hunt->open.n ||
	    path_is_other_arch(hunt->need->anchor, tree->kbuild->target->arch->folder))
		return tree != NULL;
	reach = reach_of(hunt->arena, tree->kbuild, hunt->need, hunt->peers, hunt->err);
	if (!reach && (tree->kbuild->failure || tree->named))
		give_up_on(hunt, tree);
	if (!reach)
		return tree->suspect;
	json_object_foreach((json_t *)reach, host, live) {
		home.live = json_get_strv(hunt->arena, reach, host);
		if (!settle(hunt, tree, &home.live) || !hunt->may_claim)
			continue;
		claim_host(hunt, tree, host);
		tree->runs_change |=
			hunt->need->urgency == NEED_TOUCHED && path_is_perf(hunt->need->file);
	}
	if (home.live.n)
		vec_push(hunt->arena, &hunt->homes, home);
	return true;
}

/* The options in the outermost #if that keeps an open block out of @home. */
static struct strv blocking_options(const struct hunt *hunt, const struct home *home)
{
	struct strv options = { 0 };

	vec_each(conditions, &hunt->open)
		conditions_options(hunt->arena,
				   conditions_first_dead(hunt->arena, *conditions, &home->live),
				   &options);
	return options;
}

static bool options_differ(const struct kbuild *left, const struct kbuild *right,
			   const struct strv *options)
{
	vec_each(option, options)
		if (!str_eq(kbuild_config(left, *option), kbuild_config(right, *option)))
			return true;
	return false;
}

/* Configuring is much cheaper than preparing, and often shows that a tree cannot help. */
static bool try_if_different(struct hunt *hunt, struct tree *tree, const struct tree *from,
			     const struct strv *options)
{
	struct error ignored;

	if (tree && kbuild_configure(from->kbuild, &ignored) &&
	    kbuild_configure(tree->kbuild, &ignored) &&
	    !options_differ(tree->kbuild, from->kbuild, options))
		return true;
	return try_tree(hunt, tree);
}

static bool try_flipped(struct hunt *hunt, const struct tree *from, const struct strv *options)
{
	struct arena *arena = hunt->run->arena;
	struct target *target = arena_make(arena, struct target);
	struct strv lines = { 0 };

	if (!hunt->open.n)
		return true;
	if (!kbuild_configure(from->kbuild, hunt->err))
		return false;
	*target = *from->kbuild->target;
	strv_push_all(arena, &lines, from->flips.at);
	vec_each(option, options) {
		const char *line = arena_printf(arena, "%s=%c", *option,
						kbuild_config(from->kbuild, *option) ? 'n' : 'y');

		strv_push(arena, &lines, line);
		target->name = arena_printf(arena, "%s+%s", target->name, line);
	}
	return try_if_different(hunt, run_tree(hunt->run, target, &lines, hunt->err), from,
				options);
}

/* Flips each option alone, then all together. A home found so is flipped in its turn. */
static bool try_flips(struct hunt *hunt, size_t first_home)
{
	for (size_t i = first_home; i < hunt->homes.n && hunt->open.n; i++) {
		const struct tree *from = hunt->homes.at[i].tree;
		struct strv options = blocking_options(hunt, &hunt->homes.at[i]);

		if (from->flips.n >= MAX_FLIP_DEPTH)
			continue;
		for (size_t n = 0; n < options.n; n++)
			if (!try_flipped(hunt, from, &(struct strv){ &options.at[n], 1, 1 }))
				return false;
		if (options.n > 1 && !try_flipped(hunt, from, &options))
			return false;
	}
	return true;
}

static bool has_compiler(struct hunt *hunt, const struct tree *tree)
{
	const char *compiler = tree->kbuild->toolchain.compiler;
	struct error ignored;

	if (tool_find(hunt->arena, compiler, &ignored))
		return true;
	strv_push_unique(hunt->arena, &hunt->missing, tree->kbuild->target->arch->name);
	return false;
}

static bool try_arch(struct hunt *hunt, const struct arch *arch)
{
	struct tree *small = run_stock_tree(hunt->run, arch, CONFIG_SMALL, hunt->err);

	if (!small || !has_compiler(hunt, small))
		return small != NULL;
	return try_tree(hunt, small) &&
	       (!hunt->open.n ||
		try_tree(hunt, run_stock_tree(hunt->run, arch, CONFIG_ALL_MODULES, hunt->err)));
}

static bool is_named(const struct run *run, const struct arch *arch)
{
	for (size_t i = 0; i < run->named; i++)
		if (run->trees.at[i]->kbuild->target->arch == arch)
			return true;
	return false;
}

static bool might_help(struct hunt *hunt, const struct arch *arch, bool *might)
{
	*might =
		!is_named(hunt->run, arch) && !path_is_other_arch(hunt->need->anchor, arch->folder);
	if (!*might || strv_has(&hunt->open, ""))
		return true;
	*might = false;
	vec_each(conditions, &hunt->open) {
		const char *dead =
			conditions_first_dead(hunt->arena, *conditions, &hunt->homes.at[0].live);

		if (!*might && !conditions_may_change(hunt->run, dead, arch, might, hunt->err))
			return false;
	}
	return true;
}

static bool try_other_arches(struct hunt *hunt)
{
	const struct arch *arch;
	size_t first_home = hunt->homes.n;

	/* A series with a manifest promises to build wherever it has code. */
	hunt->may_claim = !hunt->run->options->targets.n || hunt->run->promiser;
	for (size_t i = 0; (arch = arch_at(i)) && hunt->open.n; i++) {
		bool might;

		if (!might_help(hunt, arch, &might) || (might && !try_arch(hunt, arch)))
			return false;
		/* What x86 always selects, the first other architecture can usually turn off. */
		if (first_home < hunt->homes.n && !try_flips(hunt, first_home))
			return false;
		if (first_home < hunt->homes.n)
			first_home = SIZE_MAX;
	}
	hunt->may_claim = true;
	return true;
}

/* Each named target compiles all that it can, so that a shard does what one run would. */
static bool try_named(struct hunt *hunt)
{
	struct strv open = hunt->need->blocks;

	for (size_t i = 0; i < hunt->run->named; i++) {
		struct tree *tree = hunt->run->trees.at[i];
		struct strv still = { 0 };

		hunt->open = hunt->need->blocks;
		if (!try_tree(hunt, tree) ||
		    (hunt->open.n &&
		     !try_tree(hunt, run_stock_tree(hunt->run, tree->kbuild->target->arch,
						    CONFIG_ALL_MODULES, hunt->err))))
			return false;
		vec_each(conditions, &open)
			if (strv_has(&hunt->open, *conditions))
				strv_push(hunt->arena, &still, *conditions);
		open = still;
	}
	hunt->open = open;
	return true;
}

static const char *why_left_out(struct hunt *hunt, const char *conditions)
{
	const struct need *need = hunt->need;
	struct view view = run_view(hunt->run, need->step);

	if (hunt->missing.n)
		return arena_printf(hunt->arena,
				    "no config compiles it with the compilers that are installed; "
				    "'make setup TARGETS=%s' adds those that might",
				    strv_join(hunt->arena, &hunt->missing, ","));
	if (!*conditions && need->included && !need->hosts.n)
		return "no file includes it";
	if (!*conditions && !need->included && !makefile_names(&view, need->file))
		return "no Makefile builds it; add it to one";
	if (*conditions && !strstr(conditions, "CONFIG_"))
		return "no option controls it; define its macro, as in 'KCFLAGS=-DNAME perfvet check'";
	return "perfvet found no config that compiles it; name one with 'perfvet check --target "
	       "ARCH:path/to/.config'";
}

static bool report_open(struct hunt *hunt)
{
	bool whole = strv_has(&hunt->open, "");
	struct strv live = { 0 };

	/* An <asm/...> line names another header on each architecture. */
	if (!str_eq(hunt->need->anchor, hunt->need->file))
		return true;
	vec_each(home, &hunt->homes)
		strv_push_all(hunt->arena, &live, home->live.at);
	vec_each(conditions, &hunt->open) {
		const char *excuse = NULL;

		if (whole && **conditions)
			continue;
		if (!conditions_excuse(hunt->run, hunt->need->file, *conditions, &live, &excuse,
				       hunt->err))
			return false;
		if (!excuse && hunt->need->urgency == NEED_INCLUDER && !hunt->missing.n)
			excuse = "it includes a changed header, but no config compiles it";
		cover(hunt, excuse ? NOT_APPLICABLE : UNCHECKED, *conditions,
		      excuse ? excuse : why_left_out(hunt, *conditions), NULL);
	}
	return true;
}

static void reopen(struct hunt *hunt)
{
	hunt->extra = true;
	hunt->open = (struct strv){ 0 };
	strv_push(hunt->arena, &hunt->open, "");
}

/* Built-in code may call what a module may not, so what can be a module is compiled as one. */
static bool try_as_module(struct hunt *hunt)
{
	struct view view = run_view(hunt->run, hunt->need->step);
	struct strv options = makefile_options(hunt->arena, &view, hunt->need->file);
	const struct arch *arch = hunt->homes.at[0].tree->kbuild->target->arch;
	struct tree *tree =
		options.n ? run_stock_tree(hunt->run, arch, CONFIG_ALL_MODULES, hunt->err) : NULL;
	struct error ignored;

	reopen(hunt);
	vec_each(option, &options)
		if (tree && kbuild_configure(tree->kbuild, &ignored) &&
		    str_eq(kbuild_config(tree->kbuild, *option), "m"))
			return try_tree(hunt, tree);
	return true;
}

/* 64-bit division and pointer casts are the usual faults of a driver tried on one machine. */
static bool try_32_bits(struct hunt *hunt)
{
	const struct need *need = hunt->need;

	if (!str_starts(need->file, "drivers/") || (!need->is_new && !path_is_perf(need->file)))
		return true;
	reopen(hunt);
	if (!try_arch(hunt, arch_find("i386")))
		return false;
	if (!hunt->open.n || !need->is_new)
		return true;
	if (!try_arch(hunt, arch_find("arm")))
		return false;
	if (hunt->open.n)
		result_note(hunt->run->result,
			    "%s was not compiled for 32 bits: no config of i386%s has it.",
			    need->file, strv_has(&hunt->missing, "arm") ? "" : " or arm");
	return true;
}

static bool try_other_forms(struct hunt *hunt)
{
	const struct need *need = hunt->need;

	if (!hunt->run->stages[STAGE_BUILD] || need->included || !hunt->homes.n ||
	    (need->urgency != NEED_TOUCHED && !need->reconfigured))
		return true;
	return try_as_module(hunt) && try_32_bits(hunt);
}

bool hunt_need(struct run *run, const struct need *need, const struct strv *peers,
	       struct error *err)
{
	SCRATCH(scratch);
	struct view view = run_view(run, need->step);
	const char *text = view_read(scratch, &view, need->file);
	struct hunt hunt = {
		.arena = scratch,
		.run = run,
		.need = need,
		.peers = peers,
		.blocks = blocks_scan(scratch, text ? text : ""),
		.may_claim = true,
		.err = err,
	};
	bool hopeless = need->included ? !need->hosts.n : !makefile_names(&view, need->file);

	if (!try_named(&hunt))
		return false;
	if (need->urgency == NEED_OPTIONAL)
		return try_other_forms(&hunt);
	if (!try_flips(&hunt, 0))
		return false;
	if ((!hopeless || hunt.homes.n || str_starts(need->file, "arch/")) &&
	    !try_other_arches(&hunt))
		return false;
	return report_open(&hunt) && try_other_forms(&hunt);
}
