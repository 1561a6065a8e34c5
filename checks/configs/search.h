/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The search for configs of one required file. Private to configs/.
 */
#ifndef PERFVET_CONFIGS_SEARCH_H
#define PERFVET_CONFIGS_SEARCH_H

#include "configs/blocks.h"
#include "configs/required_files.h"

/* A tree that compiles the file, with the blocks that are live in it. */
struct tree_blocks {
	struct build_tree *tree;
	struct strv live;
	const char *host; /* the first file through which it does */
	bool claimed; /* else the tree was only looked at */
};

struct config_search {
	struct arena *arena;
	struct build_plan *plan;
	const struct required_file *required;
	const struct strv *peers;
	struct blocks blocks;
	struct strv open; /* the conditions that no tree has compiled yet */
	VEC(struct tree_blocks) homes;
	bool may_claim; /* false while looking at a target that may not be added */
	bool extra; /* the file is covered already, and this is for another form of it */
	bool ends_only; /* that form is compiled at other patches than the last only to blame one */
	struct strv missing; /* packages of compilers that might have helped */
	struct error *err;
};

struct kbuild *search_kbuild(const struct config_search *search, const struct build_tree *tree);
/* Places in @tree the open blocks that it compiles. False only if @tree is NULL. */
bool search_try(struct config_search *search, struct build_tree *tree);
/* Opens the file again, for another form: itself alone, or with its changed blocks. */
void search_reopen(struct config_search *search, bool with_blocks);
/* An entry for the block with these @conditions. Valid until the next is added. */
struct plan_entry *search_entry(const struct config_search *search, const char *conditions,
				enum cause cause, const char *why);

/* Once the file has a home: the other configs and compilers in which a build robot tries it. */
bool search_other_forms(struct config_search *search);

#endif
