/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Gives a span its kind, once the spans inside it have theirs.
 */
#ifndef PERFVET_CSRC_LABEL_H
#define PERFVET_CSRC_LABEL_H

#include "csrc/syntax.h"

/* @role is the letter that syntax.cocci printed. Returns the node that stands for the span. */
struct node *label_span(struct arena *arena, struct node *node, char role);

/* A kid that stands where @parent starts. */
struct node *label_empty(struct arena *arena, const struct node *parent);
void label_adopt(struct arena *arena, struct node *parent, struct node *kid);
/* Reads the tag and the linkage from the tokens that lead up to @node's name. */
void label_declared(struct node *node, const struct token *name);

#endif
