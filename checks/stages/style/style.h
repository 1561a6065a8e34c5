/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The style stage: the tree's own checkers, on what the series touches. Their scripts are the
 * base's, and run confined. Private to this folder.
 */
#ifndef PERFVET_STAGES_STYLE_STYLE_H
#define PERFVET_STAGES_STYLE_STYLE_H

#include "base/proc.h"
#include "stages/stage.h"

/* One kernel of the series. */
struct style {
	struct arena *arena;
	const struct stage_setup *setup;
	const struct stage_input *input;
	struct view view;
	struct result *result;
	struct tree_scripts **scripts; /* for style_coccicheck(), which keeps them for the review */
};

/* Each adds findings, and says what it checked and what not. */
void style_checkpatch(struct style *style);
void style_coccicheck(struct style *style);
void style_bindings(struct style *style);
void style_compatibles(struct style *style);
void style_docs(struct style *style);
void style_maintainers(struct style *style);

/* Adds @finding with the text of its line. */
void style_add(struct style *style, struct finding finding);
/* Lists @file, which may be NULL, as checked by @checker if @cause is CAUSE_NONE, else as a gap. */
void style_cover(struct style *style, const char *checker, const char *file, enum cause cause,
		 const char *why);
/* The files that the series touches, that this kernel has, and that match the glob. */
struct strv style_touched(struct style *style, const char *pattern);
/* All files of this kernel that match it; those that the series touches come first. */
struct strv style_files(struct style *style, const char *pattern);
/*
 * Runs @proc confined, in the folder @dir, from where it can also read @readable. False, with
 * the reason in @err, unless it ends with a status of at most @worst.
 */
bool style_run(struct style *style, struct proc *proc, const char *dir, const char *readable,
	       int worst, struct error *err);
/* A key for what @tool says of @text with the base's scripts. */
struct hasher style_hasher(const struct style *style, const char *tool, const char *text);

#endif
