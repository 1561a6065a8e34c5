// SPDX-License-Identifier: GPL-2.0-only
/* Statements. A label or a case is a statement by itself. */
#include "base/str.h"
#include "csrc/parse/parser.h"

static struct node *parse_statement(struct c_parser *p);

static void parse_block_item(struct c_parser *p, struct node *block)
{
	parser_adopt(p, block, parse_statement(p));
}

struct node *parse_block(struct c_parser *p)
{
	struct node *block = parser_node(p, NODE_BLOCK, parser_peek(p), "{");
	size_t outer = p->block;

	p->block = p->locals.n;
	parse_braces(p, block, parse_block_item);
	p->locals.n = p->block;
	p->block = outer;
	block->last = p->last;
	return block;
}

/* The one statement after "if (...)" and the like, with the labels before it. */
static void parse_body(struct c_parser *p, struct node *parent)
{
	struct node *body = parse_statement(p), *block = NULL;

	while ((body->kind == NODE_LABEL || body->kind == NODE_CASE) && !p->stopped) {
		block = parser_adopt(p, block ? block : parser_node(p, NODE_BLOCK, body->first, ""),
				     body);
		body = parse_statement(p);
	}
	parser_adopt(p, parent, block ? parser_adopt(p, block, body) : body);
}

/* An expression, which may be left out, and then @end. */
static void parse_part(struct c_parser *p, struct node *parent, const char *end)
{
	parser_adopt(p, parent,
		     parser_sees(p, end) ? parser_node(p, NODE_EMPTY, p->last, "") :
					   parse_expression(p));
	parser_expect(p, end);
}

static void parse_test(struct c_parser *p, struct node *node)
{
	parser_expect(p, "(");
	parse_part(p, node, ")");
}

static void parse_switch(struct c_parser *p, struct node *node)
{
	parse_test(p, node);
	parse_body(p, node);
}

/* To stop at every #if that follows an "if" would read that "if" twice for nothing. */
static bool else_may_follow(const struct token *at, unsigned int depth)
{
	while (at->kind > TOKEN_IF)
		at += 1 + (at->kind == TOKEN_ELSE ? at->skip : 0);
	if (at->kind == TOKEN_IF && depth)
		return else_may_follow(at + 1, depth - 1) ||
		       else_may_follow(at + at->skip + 1, depth - 1);
	return token_is(at, "else");
}

static void parse_if(struct c_parser *p, struct node *node)
{
	parse_switch(p, node);
	if (else_may_follow(parser_ahead(p, 0), 4) && parser_accept(p, "else"))
		parse_body(p, node);
}

static void parse_while(struct c_parser *p, struct node *node)
{
	parser_adopt(p, node, parser_node(p, NODE_EMPTY, p->last, ""));
	parse_test(p, node);
	parser_adopt(p, node, parser_node(p, NODE_EMPTY, p->last, ""));
	parse_body(p, node);
}

static void parse_for(struct c_parser *p, struct node *node)
{
	size_t outer = p->block;

	p->block = p->locals.n;
	parser_expect(p, "(");
	if (starts_declaration(p))
		parser_adopt(p, node, parse_declaration(p, false));
	else
		parse_part(p, node, ";");
	parse_part(p, node, ";");
	parse_part(p, node, ")");
	parse_body(p, node);
	p->locals.n = p->block;
	p->block = outer;
}

static void parse_do(struct c_parser *p, struct node *node)
{
	parse_body(p, node);
	/* The "while" may be a macro, such as while_each_thread(). */
	parser_accept(p, "while");
	parser_adopt(p, node, parse_expression(p));
}

static void parse_value(struct c_parser *p, struct node *node)
{
	if (!parser_sees(p, ";"))
		parser_adopt(p, node, parse_expression(p));
}

static void parse_case(struct c_parser *p, struct node *node)
{
	parser_adopt(p, node, parse_assignment(p));
	if (parser_accept(p, "..."))
		parser_adopt(p, node, parse_assignment(p));
}

static void parse_goto(struct c_parser *p, struct node *node)
{
	node->text = parser_take(p)->text;
}

/* Becomes a block that gives each output an unknown value, and may jump to each label. */
static void parse_asm(struct c_parser *p, struct node *block)
{
	enum { TEMPLATE, OUTPUTS, INPUTS, CLOBBERS, LABELS } part = TEMPLATE;

	while (parser_peek(p)->kind == TOKEN_WORD)
		parser_take(p);
	parser_expect(p, "(");
	while (!p->stopped && !parser_accept(p, ")")) {
		const struct token *at = parser_peek(p);
		struct node *node = parser_node(p, NODE_ASSIGN, at, "=");

		if (part == OUTPUTS && p->last->kind == TOKEN_STRING && token_is(at, "(")) {
			parse_test(p, node);
			parser_adopt(p, node, parser_node(p, NODE_OPAQUE, at, ""));
			parser_adopt(p, block,
				     parser_adopt(p, parser_node(p, NODE_STATEMENT, at, ""), node));
		} else if (part == LABELS && at->kind == TOKEN_WORD) {
			node->kind = NODE_IF;
			parser_adopt(p, node, parser_node(p, NODE_OPAQUE, at, ""));
			parser_adopt(p, node, parser_node(p, NODE_GOTO, at, parser_take(p)->text));
			parser_adopt(p, block, node);
		} else {
			part += token_is(at, ":");
			parser_skip(p);
		}
	}
}

static uint32_t column(const struct c_parser *p, const struct token *token)
{
	return token->offset - (uint32_t)syntax_line_start(p->file, token);
}

/* Whether a kernel macro with a body, such as list_for_each_entry(), starts here. */
static bool starts_iterator(struct c_parser *p)
{
	const struct token *name = parser_peek(p), *next;
	bool named = strstr(name->text, "each") || str_starts(name->text, "scoped_");

	if (name->kind != TOKEN_WORD || !token_is(parser_ahead(p, 1), "("))
		return false;
	parser_take(p);
	parser_skip(p);
	next = parser_peek(p);
	p->at = name;
	if (next->kind != TOKEN_WORD)
		return token_is(next, "{") ||
		       (named && (token_is(next, "*") || name_in(next->text, "++ -- (")));
	return named || next->line == p->last->line || column(p, next) > column(p, name);
}

static struct node *parse_plain(struct c_parser *p)
{
	const struct token *first = parser_peek(p);
	struct node *node = parser_node(p, NODE_STATEMENT, first, "");

	if (first->kind == TOKEN_WORD && token_is(parser_ahead(p, 1), ":")) {
		node->kind = NODE_LABEL;
		node->text = parser_take(p)->text;
		parser_take(p);
	} else if (starts_iterator(p)) {
		node->kind = NODE_EACH;
		node->text = parser_take(p)->text;
		parse_arguments(p, node);
		parse_body(p, node);
	} else {
		parse_value(p, node);
		/* A kernel macro may bring its own semicolon. */
		if (!parser_accept(p, ";") && !node_is(node_kid(node, 0), NODE_CALL, NULL))
			parser_fail(p);
	}
	return node;
}

static struct node *parse_keyword(struct c_parser *p)
{
	static const struct {
		const char *word;
		enum node_kind kind;
		void (*parse)(struct c_parser *p, struct node *node);
		const char *end;
	} statements[] = {
		{ "if", NODE_IF, parse_if, NULL },
		{ "return", NODE_RETURN, parse_value, ";" },
		{ "case", NODE_CASE, parse_case, ":" },
		{ "default", NODE_CASE, NULL, ":" },
		{ "break", NODE_BREAK, NULL, ";" },
		{ "continue", NODE_CONTINUE, NULL, ";" },
		{ "goto", NODE_GOTO, parse_goto, ";" },
		{ "for", NODE_FOR, parse_for, NULL },
		{ "while", NODE_FOR, parse_while, NULL },
		{ "do", NODE_DO, parse_do, ";" },
		{ "switch", NODE_SWITCH, parse_switch, NULL },
		{ "asm", NODE_BLOCK, parse_asm, ";" },
		{ "__asm__", NODE_BLOCK, parse_asm, ";" },
		{ "asm_inline", NODE_BLOCK, parse_asm, ";" },
		{ "asm_goto_output", NODE_BLOCK, parse_asm, ";" },
		{ "asm_volatile_goto", NODE_BLOCK, parse_asm, ";" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(statements); i++) {
		struct node *node;

		if (!parser_accept(p, statements[i].word))
			continue;
		node = parser_node(p, statements[i].kind, p->last, statements[i].word);
		if (statements[i].parse)
			statements[i].parse(p, node);
		if (statements[i].end)
			parser_expect(p, statements[i].end);
		return node;
	}
	return NULL;
}

static struct node *parse_statement(struct c_parser *p)
{
	struct node *node;

	parser_descend(p);
	node = parser_sees(p, "{") ? parse_block(p) : parse_keyword(p);
	if (!node)
		node = starts_declaration(p) ? parse_declaration(p, false) : parse_plain(p);
	node->last = p->last;
	p->depth--;
	return node;
}
