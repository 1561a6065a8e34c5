// SPDX-License-Identifier: GPL-2.0-only
/* Expressions. */
#include "base/str.h"
#include "csrc/parse/parser.h"

/* "(u64)-1" is a cast, and "(count) - 1" is none. */
#define TYPEDEFS "u8 u16 u32 u64 s8 s16 s32 s64 __u8 __u16 __u32 __u64 __s32 __s64 uint ulong"

static struct node *parse_unary(struct c_parser *p);

static struct node *around(struct c_parser *p, enum node_kind kind, const char *text,
			   struct node *kid)
{
	return parser_adopt(p, parser_node(p, kind, kid->first, text), kid);
}

static struct node *ended(struct c_parser *p, struct node *node)
{
	node->last = p->last;
	return node;
}

/* Macros may stand between the parts, as in KERN_INFO "at " __stringify(x). */
static struct node *parse_string(struct c_parser *p, const struct token *first)
{
	while (parser_peek(p)->kind == TOKEN_STRING || parser_peek(p)->kind == TOKEN_WORD)
		if (parser_take(p)->kind == TOKEN_WORD && parser_sees(p, "("))
			parser_skip(p);
	return ended(p, parser_node(p, NODE_STRING, first, first->text));
}

/* The expression of the last statement becomes the last kid. */
static struct node *parse_compound(struct c_parser *p)
{
	struct node *block = parse_block(p), *last;

	block->kind = NODE_COMPOUND;
	last = block->kids.n ? block->kids.at[block->kids.n - 1] : NULL;
	if (!last || last->kind != NODE_STATEMENT || !last->kids.n)
		return parser_adopt(p, block, parser_node(p, NODE_EMPTY, p->last, ""));
	block->kids.n--;
	return parser_adopt(p, block, last->kids.at[0]);
}

/* Without types, _Generic() may be any of its arms. */
static struct node *parse_generic(struct c_parser *p)
{
	struct node *node = NULL;

	parser_expect(p, "(");
	parse_assignment(p);
	while (parser_accept(p, ",")) {
		struct node *choice =
			around(p, NODE_CHOICE, "", parser_node(p, NODE_OPAQUE, p->last, ""));

		while (!p->stopped && !parser_accept(p, ":"))
			parser_skip(p);
		node = node ? parser_adopt(p, parser_adopt(p, choice, node), parse_assignment(p)) :
			      parse_assignment(p);
	}
	parser_expect(p, ")");
	return node ? node : parser_node(p, NODE_OPAQUE, p->last, "");
}

static struct node *parse_primary(struct c_parser *p)
{
	const struct token *first = parser_peek(p);
	struct node *node;

	if (token_is(first, "{"))
		return parse_initialiser(p, parser_node(p, NODE_LITERAL, first, ""));
	parser_take(p);
	if (token_is(first, "_Generic"))
		return parse_generic(p);
	if (first->kind == TOKEN_STRING)
		return parse_string(p, first);
	if (first->kind == TOKEN_NUMBER)
		return parser_node(p, NODE_NUMBER, first, first->text);
	if (!token_is(first, "(")) {
		node = parser_node(p, NODE_NAME, first, first->text);
		node->local = parser_local(p, first);
		if (first->kind != TOKEN_WORD)
			parser_fail(p);
		return node;
	}
	node = parser_sees(p, "{") ? parse_compound(p) : parse_expression(p);
	parser_expect(p, ")");
	node->first = first;
	return ended(p, node);
}

/* A kernel macro may take any tokens, such as an operator. They must hide no call or jump. */
static struct node *parse_argument(struct c_parser *p)
{
	const struct token *start = parser_peek(p);
	struct node *node = parse_assignment(p);

	if (parser_sees(p, ",") || parser_sees(p, ")") || p->stopped == STOPPED_AT_IF)
		return node;
	p->stopped = PARSING;
	for (p->at = start; !p->stopped && !parser_sees(p, ",") && !parser_sees(p, ")");)
		if (name_in(parser_take(p)->text, "( { ; # return goto break continue"))
			parser_fail(p);
	return parser_node(p, NODE_OPAQUE, start, "");
}

void parse_arguments(struct c_parser *p, struct node *call)
{
	parser_expect(p, "(");
	while (!p->stopped && !parser_accept(p, ")")) {
		if (starts_type(p, 0)) {
			parse_type(p, call);
		} else if (!parser_sees(p, ",") && !p->stopped) {
			parser_adopt(p, call, parse_argument(p));
		}
		if (!parser_sees(p, ")"))
			parser_expect(p, ",");
	}
	ended(p, call);
}

static struct node *parse_postfix(struct c_parser *p, struct node *node)
{
	for (;;) {
		const struct token *op = parser_peek(p);

		if (token_is(op, "(")) {
			node = around(p, NODE_CALL, node->kind == NODE_NAME ? node->text : "",
				      node);
			parse_arguments(p, node);
		} else if (parser_accept(p, "[")) {
			node = parser_adopt(p, around(p, NODE_INDEX, "", node),
					    parse_expression(p));
			parser_expect(p, "]");
			ended(p, node);
		} else if (parser_accept(p, "->") || parser_accept(p, ".")) {
			node = around(p, NODE_MEMBER, parser_take(p)->text, node);
			node->arrow = token_is(op, "->");
		} else if (parser_accept(p, "++") || parser_accept(p, "--")) {
			node = around(p, NODE_STEP, op->text, node);
		} else if (op->kind == TOKEN_STRING ||
			   (op->kind == TOKEN_WORD && parser_ahead(p, 1)->kind == TOKEN_STRING)) {
			return parse_string(p, node->first);
		} else {
			return node;
		}
	}
}

static bool starts_cast(struct c_parser *p)
{
	const struct token *name = parser_ahead(p, 1), *next;

	if (starts_type(p, 1))
		return true;
	if (name->kind != TOKEN_WORD || !token_is(parser_ahead(p, 2), ")") || parser_local(p, name))
		return false;
	next = parser_ahead(p, 3);
	if (next->kind != TOKEN_PUNCT || name_in(next->text, "~ ! {"))
		return next->kind;
	return !next->text[1] && strchr("(-+&*", *next->text) &&
	       (name_in(name->text, TYPEDEFS) || str_ends(name->text, "_t"));
}

static struct node *parse_cast(struct c_parser *p)
{
	struct node *node = parser_node(p, NODE_CAST, parser_take(p), "");

	parse_type(p, node);
	parser_expect(p, ")");
	if (!parser_sees(p, "{"))
		return parser_adopt(p, node, parse_unary(p));
	node->kind = NODE_LITERAL;
	return parse_postfix(p, parse_initialiser(p, node));
}

static struct node *parse_unary(struct c_parser *p)
{
	const struct token *op = parser_peek(p);
	bool step = token_is(op, "++") || token_is(op, "--");
	struct node *node;

	parser_descend(p);
	if (step || (op->kind == TOKEN_PUNCT && !op->text[1] && strchr("-+!~*&", *op->text))) {
		node = parser_node(p, step ? NODE_STEP : NODE_UNARY, parser_take(p), op->text);
		parser_adopt(p, node, parse_unary(p));
	} else if (parser_accept(p, "sizeof")) {
		if (parser_sees(p, "("))
			parser_skip(p);
		else
			parse_unary(p);
		node = parse_postfix(p, ended(p, parser_node(p, NODE_OPAQUE, op, "")));
	} else if (token_is(op, "(") && starts_cast(p)) {
		node = parse_cast(p);
	} else {
		node = parse_postfix(p, parse_primary(p));
	}
	p->depth--;
	return node;
}

/* 0 for a token that is no binary operator. */
static unsigned int precedence(const struct token *op)
{
	static const char *const levels[] = {
		"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "/ %",
	};

	if (op->kind != TOKEN_PUNCT || strchr(",;)]}", *op->text))
		return 0;
	for (unsigned int i = 0; i < ARRAY_SIZE(levels); i++)
		if (name_in(op->text, levels[i]))
			return i + 1;
	/* To name_in(), "*" is a wildcard. */
	return token_is(op, "*") ? ARRAY_SIZE(levels) : 0;
}

static struct node *parse_binary(struct c_parser *p, unsigned int above)
{
	struct node *node = parse_unary(p);
	unsigned int level;

	while ((level = precedence(parser_peek(p))) > above) {
		node = around(p, NODE_BINARY, parser_take(p)->text, node);
		parser_adopt(p, node, parse_binary(p, level));
	}
	return node;
}

struct node *parse_assignment(struct c_parser *p)
{
	struct node *node = parse_binary(p, 0);
	const struct token *op = parser_peek(p);

	parser_descend(p);
	if (parser_accept(p, "?")) {
		node = around(p, NODE_CHOICE, "", node);
		if (!parser_sees(p, ":"))
			parser_adopt(p, node, parse_expression(p));
		parser_expect(p, ":");
		parser_adopt(p, node, parse_assignment(p));
	} else if (op->kind == TOKEN_PUNCT && strchr(op->text, '=')) {
		node = around(p, NODE_ASSIGN, parser_take(p)->text, node);
		parser_adopt(p, node, parse_assignment(p));
	}
	p->depth--;
	return node;
}

struct node *parse_expression(struct c_parser *p)
{
	struct node *node = parse_assignment(p);

	while (parser_accept(p, ",")) {
		node = around(p, NODE_BINARY, ",", node);
		parser_adopt(p, node, parse_assignment(p));
	}
	return node;
}
