// SPDX-License-Identifier: GPL-2.0-only
/* syntax_parse(): the parser's cursor, its way through #if, and the file scope. */
#include "csrc/parse/parser.h"

#include "base/str.h"
#include "csrc/parse/preprocess.h"

/* Everything that reads a tree recurses. */
#define MAX_DEPTH 400
#define STEPS_A_TOKEN 200
#define STEPS_A_FILE 200000

/* Steps over the arms of #if that are not being read. */
static const struct token *settle(const struct c_parser *p, const struct token *at)
{
	while (at->kind >= TOKEN_IF) {
		int value = at->kind == TOKEN_IF ? ifdef_value(p->ifdef, at->text) : 0;

		if (value < 0)
			break;
		if (at->kind == TOKEN_ELSE || (at->kind == TOKEN_IF && value == at->negated))
			at += at->skip;
		at++;
	}
	return at;
}

void parser_fail(struct c_parser *p)
{
	if (!p->stopped)
		p->stopped = STOPPED_AT_ERROR;
}

const struct token *parser_peek(struct c_parser *p)
{
	if (p->at->kind >= TOKEN_IF && !p->stopped) {
		p->at = settle(p, p->at);
		p->open_if = p->at;
		p->stopped = p->at->kind == TOKEN_IF ? STOPPED_AT_IF : PARSING;
	}
	return p->stopped ? p->file->code.at : p->at;
}

const struct token *parser_ahead(struct c_parser *p, unsigned int count)
{
	const struct token *at = p->stopped ? p->file->code.at : settle(p, p->at);

	p->budget -= count;
	while (count-- && at->kind && at->kind != TOKEN_IF && p->budget > 0)
		at = settle(p, at + 1);
	return p->budget > 0 ? at : p->file->code.at;
}

const struct token *parser_take(struct c_parser *p)
{
	const struct token *token = parser_peek(p);

	if (!token->kind || --p->budget < 0)
		parser_fail(p);
	else
		p->last = p->at++;
	return token;
}

bool parser_sees(struct c_parser *p, const char *text)
{
	return token_is(parser_peek(p), text);
}

bool parser_accept(struct c_parser *p, const char *text)
{
	return parser_sees(p, text) && parser_take(p);
}

void parser_expect(struct c_parser *p, const char *text)
{
	if (!parser_accept(p, text))
		parser_fail(p);
}

void parser_skip(struct c_parser *p)
{
	long depth = 0;

	do {
		const struct token *token = parser_take(p);

		if (token->kind == TOKEN_PUNCT)
			depth += !!strchr("([{", *token->text) - !!strchr(")]}", *token->text);
	} while (depth > 0 && !p->stopped);
	if (depth)
		parser_fail(p);
}

void parser_descend(struct c_parser *p)
{
	if (++p->depth > MAX_DEPTH)
		parser_fail(p);
}

const struct node *parser_local(struct c_parser *p, const struct token *name)
{
	p->budget -= (long)p->locals.n / 16;
	for (size_t i = p->locals.n; i--;)
		if (token_is(name, p->locals.at[i]->text))
			return p->locals.at[i];
	return NULL;
}

struct node *parser_node(struct c_parser *p, enum node_kind kind, const struct token *first,
			 const char *text)
{
	struct node *node = arena_make(p->arena, struct node);

	node->kind = kind;
	node->text = text;
	node->first = node->last = first;
	node->file = p->file;
	node->ifdef = p->ifdef;
	return node;
}

struct node *parser_adopt(struct c_parser *p, struct node *parent, struct node *kid)
{
	/* Most nodes have one or two kids, and a vector would start with room for eight. */
	if (!parent->kids.cap) {
		parent->kids.cap = 4;
		parent->kids.at = arena_array(p->arena, 4, sizeof(struct node *));
	}
	kid->parent = parent;
	kid->position = (uint32_t)parent->kids.n;
	vec_push(p->arena, &parent->kids, kid);
	parent->last = p->last;
	if (parent->height <= kid->height)
		parent->height = kid->height + 1;
	if (parent->height > MAX_DEPTH)
		parser_fail(p);
	return parent;
}

static bool has_item(struct c_parser *p, const struct node *list)
{
	const struct token *next = parser_ahead(p, 0);

	/* At file scope, a stray "}" is an item that does not parse. */
	return next->kind && (!token_is(next, "}") || !list->first->kind);
}

static void parse_item(struct c_parser *p, struct node *list, parse_item_fn *item);

/*
 * Reads on from @start under each value of the open #if, until both readings have passed its
 * #endif and end an item at the same token. If the list ends first, as when each arm opens a
 * brace, the parser stays stopped, and the item around the list is read twice instead.
 */
static void parse_arms(struct c_parser *p, const struct token *start, struct node *lists[2],
		       parse_item_fn *item)
{
	const struct token *open = p->open_if, *endif = open + open->skip + open[open->skip].skip;
	const struct ifdef *outer = p->ifdef, *arms[2];
	const struct token *at[2];

	p->stopped = PARSING;
	for (int arm = 0; arm < 2; arm++) {
		p->ifdef = arms[arm] = ifdef_new(p->arena, outer, open->text, !arm);
		at[arm] = settle(p, start);
	}
	while (!p->stopped && (at[0] != at[1] || at[0] <= endif)) {
		int behind = at[1] < at[0];

		p->ifdef = arms[behind];
		p->at = at[behind];
		if (has_item(p, lists[behind]))
			parse_item(p, lists[behind], item);
		else
			parser_fail(p);
		at[behind] = settle(p, p->at);
	}
	p->ifdef = outer;
	p->at = at[0];
	if (p->stopped == STOPPED_AT_ERROR) {
		p->stopped = STOPPED_AT_IF;
		p->open_if = open;
	}
}

static void parse_item(struct c_parser *p, struct node *list, parse_item_fn *item)
{
	const struct token *start = p->at;
	size_t kids = list->kids.n, locals = p->locals.n;
	struct node *lists[2] = { list, list }, *branch = NULL;

	if (parser_peek(p)->kind)
		item(p, list);
	if (p->stopped != STOPPED_AT_IF || p->depth >= MAX_DEPTH || p->budget <= 0)
		return;
	list->kids.n = kids;
	p->locals.n = locals;
	if (list->kind == NODE_BLOCK) {
		branch = parser_node(p, NODE_IF, start, "#if");
		parser_adopt(p, branch, parser_node(p, NODE_CONFIG, p->open_if, p->open_if->text));
		lists[0] = parser_node(p, NODE_BLOCK, start, "");
		lists[1] = parser_node(p, NODE_BLOCK, start, "");
	}
	p->depth++;
	parse_arms(p, start, lists, item);
	p->depth--;
	if (branch)
		parser_adopt(p, list, parser_adopt(p, parser_adopt(p, branch, lists[0]), lists[1]));
}

void parse_braces(struct c_parser *p, struct node *list, parse_item_fn *item)
{
	parser_descend(p);
	parser_expect(p, "{");
	while (has_item(p, list))
		parse_item(p, list, item);
	parser_expect(p, "}");
	p->depth--;
}

/* Takes a macro such as module_init(f), whose semicolon may be missing. */
static bool skip_macro(struct c_parser *p)
{
	const struct token *start = p->at;

	if (parser_peek(p)->kind != TOKEN_WORD || !token_is(parser_ahead(p, 1), "(") ||
	    starts_declaration(p))
		return false;
	parser_take(p);
	parser_skip(p);
	if (!name_in(parser_ahead(p, 0)->text, "{ ="))
		return true;
	p->at = start;
	return false;
}

/* Goes on after the item at @at, which does not parse, and notes its name. */
static void recover(struct c_parser *p, const struct token *at)
{
	bool in_head = !p->defining;

	/* .brace does not count the braces that macros make. */
	for (int made = 0; at->kind; at++) {
		made += at->expanded ? token_is(at, "{") - token_is(at, "}") : 0;
		if (at->kind >= TOKEN_IF || at->brace || made > 0)
			continue;
		in_head &= !token_is(at, "=");
		if (in_head && at->kind == TOKEN_WORD && name_in(at[1].text, "( = ["))
			strv_push(p->arena, &p->file->unparsed, at->text);
		if (token_is(at, ";") || token_is(at, "}"))
			break;
	}
	if (p->defining)
		strv_push(p->arena, &p->file->unparsed, p->defining);
	p->at = at + !!at->kind;
	p->stopped = PARSING;
}

static void parse_top(struct c_parser *p, struct node *list)
{
	const struct token *start = p->at;
	struct node *node = NULL;

	p->defining = NULL;
	if (!skip_macro(p))
		node = parse_declaration(p, true);
	p->locals.n = 0;
	if (p->stopped == STOPPED_AT_ERROR)
		recover(p, start);
	else if (node && node->kids.n)
		vec_push(p->arena, &list->kids, node);
}

struct syntax *syntax_new(struct arena *arena, const char *path, const char *text)
{
	struct syntax *file = arena_make(arena, struct syntax);

	file->path = path;
	file->text = text;
	tokens_read(arena, text, &file->tokens);
	return file;
}

/* Appends the calls below @node to the list that ends with @last, and returns its new end. */
static struct node *link_calls(struct node *node, struct node *last)
{
	vec_each(kid, &node->kids) {
		if ((*kid)->kind == NODE_CALL)
			last = last->next_call = *kid;
		last = link_calls(*kid, last);
	}
	return last;
}

void syntax_parse(struct arena *arena, struct syntax *file, const struct includer *includer)
{
	SCRATCH(scratch);
	struct c_parser p = { arena, scratch, .file = file };
	struct node *list;

	preprocess(arena, file, includer);
	p.last = file->code.at;
	p.at = p.last + 1;
	p.budget = STEPS_A_FILE + STEPS_A_TOKEN * (long)file->code.n;
	list = parser_node(&p, NODE_OPAQUE, p.last, "");
	while (has_item(&p, list))
		parse_item(&p, list, parse_top);
	if (p.stopped || p.budget <= 0)
		file->failure = "its #if blocks give too many readings";
	vec_each(node, &list->kids) {
		vec_push(arena, &file->top, *node);
		link_calls(*node, *node);
	}
}
