// SPDX-License-Identifier: GPL-2.0-only
#include "csrc/words.h"

#include <string.h>

#include "base/word.h"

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

struct address_key address_key(const void *address)
{
	struct address_key key = { 0 };
	char *at = key.text;

	for (uintptr_t rest = (uintptr_t)address; rest; rest >>= 6)
		*at++ = (char)('0' + (rest & 63));
	return key;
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

bool text_stores(const char *text, const char *member)
{
	for (const char *at = word_find(text, member); at;
	     at = word_find(at + strlen(member), member)) {
		const char *after = at + strlen(member);

		after += strspn(after, " \t\r\n");
		if (at > text && strchr(".>", at[-1]) && after[0] == '=' && after[1] != '=')
			return true;
	}
	return false;
}

const struct node *node_find(const struct node *root, enum node_kind kind, const char *list)
{
	/* What looks like a call in a table at file scope is a macro, and such tables are large. */
	if (kind == NODE_CALL && node_is(root, NODE_VARIABLE, NULL) && node_holder(root) == root)
		return NULL;
	if (kind == NODE_CALL && node_is(root, NODE_FUNCTION, NULL)) {
		const struct node *call = root->next_call;

		while (call && !name_in(call->text, list))
			call = call->next_call;
		return call;
	}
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
	while (node_is(node, NODE_CAST, NULL))
		node = node_kid(node, 0);
	return !node || (!node->kids.n && name_in(node->text, "NULL 0 false"));
}

const char *guarded_lock(const struct node *node)
{
	return node_calls(node, GUARDS) && node_argument(node, 0) ? node_argument(node, 0)->text :
								    "";
}
