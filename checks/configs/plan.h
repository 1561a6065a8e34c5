/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which files are compiled in which configs, so that every changed line is compiled somewhere.
 * A plan says what would count as evidence; only a stage can give it.
 */
#ifndef PERFVET_CONFIGS_PLAN_H
#define PERFVET_CONFIGS_PLAN_H

#include "configs/scope.h"
#include "kbuild/kbuild.h"

enum compile_depth { DEPTH_NONE, DEPTH_SYNTAX, DEPTH_OBJECT };

/* A file that one object tree checks at every patch. */
struct planned_file {
	const char *file;
	bool for_checker; /* C, in the first config that has it: sparse needs to see no other */
	enum compile_depth depth;
	bool *claimed; /* by step: the patch touches it, or a header that it stands for */
};

struct build_tree {
	const struct target *target;
	struct objtree *obj;
	bool named; /* a target that was asked for, and not one added to compile something */
	bool needed; /* some code is compiled only here; else it has just other forms of that */
	bool runs_change; /* it compiles perf code that the series changes */
	struct strv flips; /* config lines that set it apart from a stock target */
	struct map files; /* path -> struct planned_file */
};

/* A file, or an #if block of one, that the series requires to be compiled. */
struct plan_entry {
	const char *what, *file;
	/* It is checked once .host is, in .tree at .step; unless there is a .cause. */
	const struct planned_file *host;
	const struct build_tree *tree; /* may be NULL with a cause */
	unsigned int step;
	enum cause cause;
	const char *why;
};

struct build_plan {
	struct arena *arena;
	struct workspace *workspace;
	const struct series *series; /* its manifests add to our configs */
	const struct series_scope *scope;
	bool other_arches; /* it may add trees of architectures that were not named */
	bool compiles; /* not only for a checker: Makefiles, modules and 32 bits matter too */

	VEC(struct build_tree *) trees; /* the named ones come first */
	size_t named;
	VEC(struct plan_entry) entries;
	struct strv notes;
	struct map kconfigs; /* for plan_settings() */
};

/* Call it once the named trees are there. */
bool plan_make(struct build_plan *plan, struct error *err);

/* After it: whether the series changes the perf code of that tree's kernel, or what goes into it. */
bool plan_runs_change(const struct build_plan *plan, const struct build_tree *tree);

/* The tree of that target's name, made with the config lines @flips (may be NULL) if need be. */
struct build_tree *plan_tree(struct build_plan *plan, const struct target *target,
			     const struct strv *flips, struct error *err);
/* The same for @target, which has the lines @flips, with @more on top: "x86_64+CONFIG_SMP=n". */
struct build_tree *plan_variant(struct build_plan *plan, const struct target *target,
				const struct strv *flips, const struct strv *more,
				struct error *err);
/* The same for the small config of @arch, or its allmodconfig. */
struct build_tree *plan_stock_tree(struct build_plan *plan, const struct arch *arch,
				   enum config_kind kind, struct error *err);
/* @target in any workspace, configured as a tree of the plan would be. */
struct objtree *plan_objtree(const struct build_plan *plan, struct workspace *workspace,
			     const struct target *target, const struct strv *flips,
			     struct error *err);
struct kbuild *plan_kbuild(const struct build_plan *plan, struct objtree *obj, unsigned int step);
/* Adds it to the tree if need be. */
struct planned_file *plan_file(struct build_plan *plan, struct build_tree *tree, const char *file);

/* kconfig_satisfy() for @arch at the tip. */
bool plan_settings(struct build_plan *plan, const struct arch *arch, const char *condition,
		   bool with_compile_test, struct strv *lines);
/* The first architecture that builds @file without COMPILE_TEST; NULL if none of ours does. */
const struct arch *plan_own_arch(struct build_plan *plan, const char *file);
bool plan_names_arch(const struct build_plan *plan, const struct arch *arch);
/* Whether gcc, or what the user has named in its place, is installed for @arch. */
bool plan_has_compiler(struct build_plan *plan, const struct arch *arch);

/* The C files of the base's perf folders, for @arch. */
struct strv plan_perf_files(struct arena *arena, const struct source *source,
			    const struct arch *arch);

#endif
