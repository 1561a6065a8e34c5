// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "base/str.h"
#include "csrc/syntax.h"

const struct node *node_kid(const struct node *node, size_t index)
{
	return node && index < node->kids.n ? node->kids.at[index] : NULL;
}

const struct node *node_last(const struct node *node)
{
	return node && node->kids.n ? node->kids.at[node->kids.n - 1] : NULL;
}

const struct node *node_next(const struct node *node, const struct node *root)
{
	if (node->kids.n)
		return node->kids.at[0];
	for (; node != root; node = node->parent)
		if (node->position + 1 < node->parent->kids.n)
			return node->parent->kids.at[node->position + 1];
	return NULL;
}

bool node_is(const struct node *node, enum node_kind kind, const char *text)
{
	return node && node->kind == kind && (!text || str_eq(node->text, text));
}

bool node_within(const struct node *node, const struct node *ancestor)
{
	while (node && node != ancestor)
		node = node->parent;
	return node;
}

const struct node *node_holder(const struct node *node)
{
	while (node->parent && (node->parent->parent || node->parent->kind != NODE_DECLARATION))
		node = node->parent;
	return node;
}

const struct node *node_bare(const struct node *node)
{
	while (node_is(node, NODE_CAST, NULL) || node_is(node, NODE_UNARY, "&") ||
	       node_is(node, NODE_UNARY, "*"))
		node = node_kid(node, 0);
	return node;
}

char *node_spelling(struct arena *arena, const struct node *node)
{
	struct buf buf = { .arena = arena };

	for (const struct token *token = node->first; token <= node->last; token++)
		buf_puts(&buf, token->kind < TOKEN_IF ? token->text : "");
	return buf_str(&buf);
}

bool syntax_expanded_at(const struct syntax *file, size_t offset)
{
	vec_each(token, &file->code)
		if (token->kind && token->kind < TOKEN_IF && token->offset >= offset)
			return token->expanded;
	return false;
}

size_t syntax_line_start(const struct syntax *file, const struct token *token)
{
	return token->line ? file->tokens.lines.at[token->line - 1] : 0;
}

char *syntax_line(struct arena *arena, const struct syntax *file, const struct token *token)
{
	const char *start = file->text + syntax_line_start(file, token);

	return arena_strndup(arena, start, strcspn(start, "\r\n"));
}

const struct ifdef *ifdef_new(struct arena *arena, const struct ifdef *outer, const char *test,
			      bool value)
{
	struct ifdef *ifdef = arena_make(arena, struct ifdef);

	*ifdef = (struct ifdef){ test, value, outer };
	return ifdef;
}

int ifdef_value(const struct ifdef *ifdef, const char *test)
{
	while (ifdef && !str_eq(ifdef->test, test))
		ifdef = ifdef->outer;
	return ifdef ? ifdef->value : -1;
}

bool ifdef_agrees(const struct ifdef *left, const struct ifdef *right)
{
	while (left && ifdef_value(right, left->test) != !left->value)
		left = left->outer;
	return !left;
}

const struct ifdef *ifdef_open(const struct ifdef *inner, const struct ifdef *outer)
{
	while (inner && ifdef_value(outer, inner->test) >= 0)
		inner = inner->outer;
	return inner;
}
