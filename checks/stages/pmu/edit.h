/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Mechanical fixes, as replacements of text, and the patch that makes them.
 */
#ifndef PERFVET_STAGES_PMU_EDIT_H
#define PERFVET_STAGES_PMU_EDIT_H

#include "stages/pmu/driver.h"

struct edit {
	const struct syntax *file;
	size_t start, end;
	const char *text;
};

struct edits {
	struct edit *at;
	size_t n, cap;
};

/* Each of these makes no edit where the code has a shape that it cannot be sure of. */
struct edits edit_replace(struct arena *arena, const struct node *node, const char *text);
/* Adds "member = value" on a line before the store @beside, and in its style. */
struct edits edit_add_member(struct arena *arena, const struct node *beside, const char *member,
			     const char *value);
/* Moves @statement, with the comment above it, ahead of @first. */
struct edits edit_hoist(struct arena *arena, const struct node *statement,
			const struct node *first);

/* Adds all of @fix, or nothing if a part of it is there already or overlaps what is. */
void edits_accept(struct arena *arena, struct edits *edits, const struct edits *fix);

/* A file, as it is and as --fix would have it. */
struct rewrite {
	const char *path, *before, *after;
};

struct rewrites {
	struct rewrite *at;
	size_t n, cap;
};

struct rewrites edits_apply(struct arena *arena, const struct edits *edits);
/* The entry for @path. A new one has @text, unchanged. */
struct rewrite *rewrite_of(struct arena *arena, struct rewrites *rewrites, const char *path,
			   const char *text);

/* A line with a finding, and whether that is to be fixed. */
struct fix_place {
	unsigned int line;
	bool wanted;
};

struct fix_places {
	struct fix_place *at;
	size_t n, cap;
};

/* spatch transforms a whole file. Takes of @after each change whose nearest place is wanted. */
bool rewrite_near(struct arena *arena, struct rewrite *rewrite, const char *after,
		  const struct fix_places *places, struct error *err);
/* For "git apply" or "patch -p1". Empty if nothing changes. */
char *rewrites_patch(struct arena *arena, const struct rewrites *rewrites, struct error *err);

#endif
