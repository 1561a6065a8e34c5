/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Looking for names: in a list, in source text and in syntax trees.
 * A list is one string of names with spaces between. "name*" is a prefix.
 */
#ifndef PERFVET_CSRC_WORDS_H
#define PERFVET_CSRC_WORDS_H

#include "csrc/syntax.h"

struct nodes {
	const struct node **at;
	size_t n, cap;
};

bool nodes_has(const struct nodes *nodes, const struct node *node);
/* Ignores NULL, and a node that is there. */
void nodes_add(struct arena *arena, struct nodes *nodes, const struct node *node);

/* A copy that can grow on its own. */
struct nodes nodes_copy(struct arena *arena, const struct nodes *nodes);

/* An address as the key of a map. */
struct address_key {
	char text[2 * sizeof(void *) + 1];
};

struct address_key address_key(const void *address);

bool name_in(const char *name, const char *list);
/* Whether @text has ".member =" or "->member =". */
bool text_stores(const char *text, const char *member);

/* The first node of @kind in @root, or in any of @roots, whose text is in @list. */
const struct node *node_find(const struct node *root, enum node_kind kind, const char *list);
const struct node *nodes_find(const struct nodes *roots, enum node_kind kind, const char *list);
bool node_calls(const struct node *node, const char *list);
/* Argument @index of a call, from 0; NULL if there is none. */
const struct node *node_argument(const struct node *call, size_t index);
/* Whether @node is absent, NULL, 0 or false. */
bool node_is_null(const struct node *node);

#define GUARDS "guard ACQUIRE scoped_guard scoped_cond_guard"
/* The class of lock that @node takes, if it is guard() or one of its family; else "". */
const char *guarded_lock(const struct node *node);

#endif
