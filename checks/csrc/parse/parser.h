/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the parts of the recursive-descent parser share. It knows no typedef, and tells a type
 * from a value by the tokens around it. Once it has stopped, it sees only TOKEN_END.
 */
#ifndef PERFVET_CSRC_PARSE_PARSER_H
#define PERFVET_CSRC_PARSE_PARSER_H

#include "csrc/words.h"

struct c_parser {
	struct arena *arena, *scratch;
	struct syntax *file;
	const struct token *at, *last; /* the next token, and the one taken before it */
	const struct ifdef *ifdef; /* the arms that are being read */
	enum { PARSING, STOPPED_AT_ERROR, STOPPED_AT_IF } stopped;
	const struct token *open_if; /* the TOKEN_IF that .ifdef does not decide */
	struct nodes locals; /* those in scope */
	size_t block; /* the first of them in the innermost block */
	const char *owner; /* the struct whose members are being read */
	const char *defining; /* the function or variable at file scope */
	unsigned int depth;
	long budget; /* of steps: each #if within a statement doubles them */
};

/* parser.c */
const struct token *parser_peek(struct c_parser *p);
/* Looks @count tokens further. It does not stop at an open #if, but gives its TOKEN_IF. */
const struct token *parser_ahead(struct c_parser *p, unsigned int count);
const struct token *parser_take(struct c_parser *p);
bool parser_sees(struct c_parser *p, const char *text);
bool parser_accept(struct c_parser *p, const char *text);
void parser_expect(struct c_parser *p, const char *text);
void parser_fail(struct c_parser *p);
/* Takes one token; with an opening bracket, all up to its partner. */
void parser_skip(struct c_parser *p);
/* Whoever may recurse calls this first, and lowers .depth afterwards. */
void parser_descend(struct c_parser *p);
const struct node *parser_local(struct c_parser *p, const struct token *name);

struct node *parser_node(struct c_parser *p, enum node_kind kind, const struct token *first,
			 const char *text);
/* Returns @parent, which then ends at the latest token. */
struct node *parser_adopt(struct c_parser *p, struct node *parent, struct node *kid);

/* Reads one statement, member or initial value, and adds it to @list. */
typedef void parse_item_fn(struct c_parser *p, struct node *list);
/* Reads "{", items and "}". An item that has an #if in it is read once for each arm. */
void parse_braces(struct c_parser *p, struct node *list, parse_item_fn *item);

/* declaration.c */
bool starts_declaration(struct c_parser *p);
/* Whether a type, and nothing else, starts @ahead tokens on. */
bool starts_type(struct c_parser *p, unsigned int ahead);
/* Gives @node the type, unless it has a struct's already. */
void parse_type(struct c_parser *p, struct node *node);
/* A NODE_DECLARATION, or at file scope also a NODE_FUNCTION. */
struct node *parse_declaration(struct c_parser *p, bool file_scope);
/* Gives @holder a value, or the items of a list in braces. */
struct node *parse_initialiser(struct c_parser *p, struct node *holder);

/* expression.c */
struct node *parse_expression(struct c_parser *p);
struct node *parse_assignment(struct c_parser *p);
/* Adds what stands between "(" and ")" to @call. */
void parse_arguments(struct c_parser *p, struct node *call);

/* statement.c */
struct node *parse_block(struct c_parser *p);

#endif
