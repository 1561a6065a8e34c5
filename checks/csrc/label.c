// SPDX-License-Identifier: GPL-2.0-only
#include "csrc/label.h"

#include <string.h>

struct node *label_empty(struct arena *arena, const struct node *parent)
{
	struct node *node = arena_make(arena, struct node);

	node->text = "";
	node->file = parent->file;
	node->first = node->last = parent->first;
	return node;
}

void label_adopt(struct arena *arena, struct node *parent, struct node *kid)
{
	kid->parent = parent;
	kid->position = parent->kids.n;
	vec_push(arena, &parent->kids, kid);
}

static struct node *as(struct node *node, enum node_kind kind, const struct token *text)
{
	node->kind = kind;
	if (text)
		node->text = text->text;
	return node;
}

/* The first "struct TAG" from @from up to, but without, @to. */
static const char *tag_between(const struct token *from, const struct token *to)
{
	for (; from < to; from++)
		if (token_is(from, "struct") && from[1].kind == TOKEN_WORD)
			return from[1].text;
	return NULL;
}

static bool ends_declarator(const struct token *token, bool parameter)
{
	if (token->kind != TOKEN_PUNCT)
		return !token->kind;
	return strchr(parameter ? ";{},(" : ";{}", token->text[0]);
}

void label_declared(struct node *node, const struct token *name)
{
	const struct token *start = name;

	for (; !ends_declarator(start - 1, node->kind == NODE_VARIABLE); start--)
		node->internal |= token_is(start - 1, "static");
	node->text = name->text;
	node->tag = tag_between(start, name);
}

static struct node *label_slot(struct node *node)
{
	const struct token *open = &node->file->tokens.code.at[node->first->brace];

	label_declared(as(node, NODE_SLOT, NULL), node->first);
	if (open->kind && open[-1].kind == TOKEN_WORD)
		node->owner = open[-1].text;
	return node;
}

static struct node *label_leaf(struct node *node)
{
	const struct token *token = node->first;

	if (token->kind == TOKEN_STRING || node->last->kind == TOKEN_STRING)
		return as(node, NODE_STRING, token);
	if (token != node->last)
		return as(node, NODE_OPAQUE, NULL);
	return as(node, token->kind == TOKEN_NUMBER ? NODE_NUMBER : NODE_NAME, token);
}

static struct node *label_call(struct node *node)
{
	const struct node *callee = node->kids.at[0];

	for (size_t i = 0; i < node->kids.n && !node->tag; i++)
		node->tag = tag_between(node->kids.at[i]->last + 1,
					i + 1 < node->kids.n ? node->kids.at[i + 1]->first :
							       node->last);
	if (callee->kind == NODE_NAME)
		node->text = callee->text;
	return as(node, NODE_CALL, NULL);
}

static bool is_assignment(const struct token *op)
{
	if (!op->length || op->text[op->length - 1] != '=')
		return false;
	return op->length != 2 || !strchr("=!<>", op->text[0]);
}

/* An expression that starts with an operand. */
static struct node *label_infix(struct node *node)
{
	const struct token *op = node->kids.at[0]->last + 1;

	if (op < node->last && (token_is(op, "->") || token_is(op, ".")))
		return as(node, NODE_MEMBER, node->last);
	if (token_is(op, "("))
		return label_call(node);
	if (token_is(op, "++") || token_is(op, "--"))
		return as(node, NODE_STEP, op);
	if (token_is(op, "?") && (node->kids.n == 2 || node->kids.n == 3))
		return as(node, NODE_CHOICE, NULL);
	if (node->kids.n != 2)
		return as(node, NODE_OPAQUE, NULL);
	if (token_is(op, "["))
		return as(node, NODE_INDEX, NULL);
	return as(node, is_assignment(op) ? NODE_ASSIGN : NODE_BINARY, op);
}

static struct node *label_bracketed(struct node *node)
{
	struct node *kid = node->kids.at[0];

	if (node->kids.n == 1 && kid->first == node->first + 1 && kid->last == node->last - 1) {
		kid->first = node->first;
		kid->last = node->last;
		return kid;
	}
	node->tag = tag_between(node->first, kid->first);
	if (node->kids.n == 1 && kid->last == node->last)
		return as(node, NODE_CAST, NULL);
	node->braces = token_is(node->last, "}");
	return as(node, node->braces ? NODE_LITERAL : NODE_OPAQUE, NULL);
}

static struct node *label_expression(struct node *node)
{
	const struct token *first = node->first;

	if (!node->kids.n)
		return label_leaf(node);
	if (node->kids.at[0]->first == first)
		return label_infix(node);
	if (token_is(first, "("))
		return label_bracketed(node);
	if (first->kind != TOKEN_PUNCT || node->kids.n != 1) {
		node->kids.n = 0; /* sizeof does not evaluate its operand */
		return as(node, NODE_OPAQUE, NULL);
	}
	return as(node, token_is(first, "++") || token_is(first, "--") ? NODE_STEP : NODE_UNARY,
		  first);
}

static struct node *label_field(struct node *node)
{
	const struct token *equals = node->first - 1;

	node->braces = token_is(node->first, "{");
	if (!token_is(equals, "=") || equals[-1].kind != TOKEN_WORD)
		return as(node, NODE_OPAQUE, NULL);
	return as(node, NODE_FIELD, equals - 1);
}

/* Coccinelle matches no field in ".outer.inner = value": only the value is reported. */
static struct node *wrap_in_fields(struct arena *arena, struct node *value)
{
	const struct token *last = value->first - 1, *start;

	if (!token_is(last, "="))
		return value;
	for (start = last; start[-1].kind == TOKEN_WORD && token_is(start - 2, ".");)
		start -= 2;
	if (last - start < 4 || (!token_is(start - 1, "{") && !token_is(start - 1, ",")))
		return value;
	for (const struct token *name = last - 1; name > start; name -= 2) {
		struct node *field = as(label_empty(arena, value), NODE_FIELD, name);

		field->last = value->last;
		field->braces = name < last - 1;
		label_adopt(arena, field, value);
		value = field;
	}
	return value;
}

/* What follows a declared name is its array bound, then its initial value. */
static void attach(struct arena *arena, struct node *variable, struct node *kid)
{
	const struct token *equals = variable->last;

	while (equals < kid->first && !token_is(equals, "="))
		equals++;
	if (equals >= kid->first) {
		variable->bound = kid;
		kid->parent = variable;
		return;
	}
	variable->braces = token_is(equals + 1, "{");
	label_adopt(arena, variable, kid);
}

static struct node *label_declaration(struct arena *arena, struct node *node)
{
	struct node **kids = node->kids.at, *variable = NULL;
	size_t count = node->kids.n;
	const char *tag = NULL;

	memset(&node->kids, 0, sizeof(node->kids));
	for (size_t i = 0; i < count; i++) {
		if (kids[i]->kind == NODE_VARIABLE) {
			tag = variable ? tag : tag_between(node->first, kids[i]->first);
			variable = kids[i];
			variable->tag = tag;
			variable->internal = token_is(node->first, "static");
		} else if (variable) {
			attach(arena, variable, kids[i]);
			continue;
		}
		label_adopt(arena, node, kids[i]);
	}
	node->statement = true;
	return as(node, NODE_DECLARATION, NULL);
}

/* Puts each part of a loop's head in its place, by the semicolons before it. */
static struct node *label_for(struct arena *arena, struct node *node)
{
	struct node *parts[4] = { [3] = node->kids.at[node->kids.n - 1] };

	for (size_t i = 0; i + 1 < node->kids.n; i++) {
		size_t part = token_is(node->first, "while");

		for (const struct token *at = node->first; at < node->kids.at[i]->first; at++)
			part += token_is(at, ";");
		if (part < 3)
			parts[part] = node->kids.at[i];
	}
	memset(&node->kids, 0, sizeof(node->kids));
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		label_adopt(arena, node, parts[i] ? parts[i] : label_empty(arena, node));
	return as(node, NODE_FOR, NULL);
}

static void adopt_arguments(struct arena *arena, struct node *loop, struct node *list)
{
	if (!node_is(list, NODE_BINARY, ",")) {
		label_adopt(arena, loop, list);
		return;
	}
	adopt_arguments(arena, loop, list->kids.at[0]);
	label_adopt(arena, loop, list->kids.at[1]);
}

/* The arguments of a macro that spatch read as "while" come as one comma expression. */
static struct node *label_each(struct arena *arena, struct node *node)
{
	struct node **kids = node->kids.at;

	if (node->kids.n == 2) {
		memset(&node->kids, 0, sizeof(node->kids));
		adopt_arguments(arena, node, kids[0]);
		label_adopt(arena, node, kids[1]);
	}
	return as(node, NODE_EACH, node->first);
}

static struct node *label_statement(struct arena *arena, struct node *node)
{
	static const struct {
		const char *word;
		enum node_kind kind;
		size_t least, most; /* parts */
	} keywords[] = {
		{ "{", NODE_BLOCK, 0, SIZE_MAX },
		{ "if", NODE_IF, 2, 3 },
		{ "do", NODE_DO, 2, 2 },
		{ "switch", NODE_SWITCH, 2, 2 },
		{ "case", NODE_CASE, 1, 3 },
		{ "default", NODE_CASE, 0, 1 },
		{ "return", NODE_RETURN, 0, 1 },
		{ "break", NODE_BREAK, 0, 0 },
		{ "continue", NODE_CONTINUE, 0, 0 },
	};
	const struct token *first = node->first;
	bool has_body = node->kids.n && node_last(node)->statement;

	node->statement = true;
	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (token_is(first, keywords[i].word) && node->kids.n >= keywords[i].least &&
		    node->kids.n <= keywords[i].most)
			return as(node, keywords[i].kind, first);
	/* A block that disguise_macros() made of a macro's arguments. */
	if (has_body && token_is(first, "("))
		return as(node, NODE_BLOCK, NULL);
	if (token_is(first, "goto"))
		return as(node, NODE_GOTO, first + 1);
	if (first->kind == TOKEN_WORD && token_is(first + 1, ":"))
		return as(node, NODE_LABEL, first);
	if (has_body && (token_is(first, "for") || token_is(first, "while")))
		return label_for(arena, node);
	return has_body ? label_each(arena, node) : as(node, NODE_STATEMENT, NULL);
}

static void label_fields(struct arena *arena, struct node *list)
{
	for (size_t i = 0; i < list->kids.n; i++) {
		struct node *kid = list->kids.at[i];

		if (kid->kind == NODE_FIELD || kid->first == list->first)
			continue;
		kid = wrap_in_fields(arena, kid);
		kid->parent = list;
		kid->position = i;
		list->kids.at[i] = kid;
	}
}

struct node *label_span(struct arena *arena, struct node *node, char role)
{
	if (role == 'd' || role == 'i' || (role == 'e' && token_is(node->last, "}")))
		label_fields(arena, node);
	switch (role) {
	case 'e':
		return label_expression(node);
	case 's':
		return label_statement(arena, node);
	case 'd':
		return label_declaration(arena, node);
	case 'i':
		return label_field(node);
	case 'm':
		return label_slot(node);
	case 'f':
		label_declared(as(node, NODE_FUNCTION, NULL), node->first);
		return node;
	default:
		label_declared(as(node, NODE_VARIABLE, NULL), node->first);
		return node;
	}
}
