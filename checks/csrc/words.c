// SPDX-License-Identifier: GPL-2.0-only
#include "csrc/words.h"

#include <ctype.h>
#include <string.h>

bool nodes_has(const struct nodes *nodes, const struct node *node)
{
	vec_each(item, nodes)
		if (*item == node)
			return true;
	return false;
}

void nodes_add(struct arena *arena, struct nodes *nodes, const struct node *node)
{
	if (node && !nodes_has(nodes, node))
		vec_push(arena, nodes, node);
}

struct nodes nodes_copy(struct arena *arena, const struct nodes *nodes)
{
	struct nodes copy = { 0 };

	vec_each(node, nodes)
		vec_push(arena, &copy, *node);
	return copy;
}

bool name_in(const char *name, const char *list)
{
	while (*name && *list) {
		const char *rest = name;

		while (*rest && *rest == *list && *list != '*') {
			rest++;
			list++;
		}
		if (*list == '*' || (!*rest && (!*list || *list == ' ')))
			return true;
		list = strchrnul(list, ' ');
		list += *list == ' ';
	}
	return false;
}

static bool in_word(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

const char *text_word(const char *text, const char *from, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = length ? strstr(from, word) : NULL; at; at = strstr(at + 1, word))
		if ((at == text || !in_word(at[-1])) && !in_word(at[length]))
			return at;
	return NULL;
}

bool text_stores(const char *text, const char *member)
{
	for (const char *at = text_word(text, text, member); at;
	     at = text_word(text, at + 1, member)) {
		const char *after = at + strlen(member);

		after += strspn(after, " \t\r\n");
		if (at > text && strchr(".>", at[-1]) && after[0] == '=' && after[1] != '=')
			return true;
	}
	return false;
}

const struct node *node_find(const struct node *root, enum node_kind kind, const char *list)
{
	node_walk(node, root)
		if (node->kind == kind && name_in(node->text, list))
			return node;
	return NULL;
}

const struct node *nodes_find(const struct nodes *roots, enum node_kind kind, const char *list)
{
	vec_each(root, roots) {
		const struct node *found = node_find(*root, kind, list);

		if (found)
			return found;
	}
	return NULL;
}

bool node_calls(const struct node *node, const char *list)
{
	return node && node->kind == NODE_CALL && name_in(node->text, list);
}

const struct node *node_argument(const struct node *call, size_t index)
{
	return node_kid(call, index + 1);
}

bool node_is_null(const struct node *node)
{
	return !node || (!node->kids.n && name_in(node->text, "NULL 0 false"));
}
