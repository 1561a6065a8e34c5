/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One source file as a tree. Coccinelle parses it, and cocci/facts/syntax.cocci
 * prints the span of every construct; here the spans are nested, and each is
 * labelled by the keyword or operator that stands between its parts.
 */
#ifndef PERFVET_CSRC_SYNTAX_H
#define PERFVET_CSRC_SYNTAX_H

#include "csrc/token.h"
#include "spatch/smpl.h"

/* What .text and .kids hold is noted beside each kind. Parentheses leave no node. */
enum node_kind {
	NODE_EMPTY, /* a part that was left out, or whose value says nothing */
	NODE_OPAQUE, /* any other construct: its parts, in order */
	NODE_NAME, /* the name; .local is its declaration in the function, if any */
	NODE_NUMBER, /* the digits */
	NODE_STRING,
	NODE_MEMBER, /* the member; object */
	NODE_INDEX, /* array, index */
	NODE_CALL, /* the callee's name, or ""; callee, arguments that are no types */
	NODE_UNARY, /* the operator; operand */
	NODE_STEP, /* "++" or "--"; operand */
	NODE_BINARY, /* the operator; left, right */
	NODE_ASSIGN, /* the operator; left, right */
	NODE_CHOICE, /* condition, [if true,] if false */
	NODE_CAST, /* operand */
	NODE_LITERAL, /* a compound literal: fields or values */
	NODE_FIELD, /* ".name = ...": the name; a value, or the fields or values in braces */
	NODE_VARIABLE, /* the name; initial value as for a field. Also a parameter */
	NODE_SLOT, /* a struct's member: the name; .owner is the struct */
	NODE_DECLARATION, /* variables and slots */
	NODE_BLOCK, /* statements */
	NODE_IF, /* condition, then, [else] */
	NODE_FOR, /* start, condition, step, body; also "while" */
	NODE_DO, /* body, condition */
	NODE_EACH, /* the iterator macro; arguments, body */
	NODE_SWITCH, /* value, body */
	NODE_CASE, /* [value, [last value,]] statement */
	NODE_LABEL, /* the label; [statement] */
	NODE_GOTO, /* the label */
	NODE_BREAK,
	NODE_CONTINUE,
	NODE_RETURN, /* [value] */
	NODE_STATEMENT, /* [expression] */
	NODE_FUNCTION, /* the name; parameters, body. The body of a macro is an expression */
};

struct node {
	enum node_kind kind;
	bool statement;
	bool braces; /* the initial value is a list */
	bool macro; /* a function or variable that is a #define */
	bool internal; /* static */
	const char *text; /* never NULL */
	const char *tag; /* the struct that it declares, returns or casts to; may be NULL */
	const char *owner;
	const struct token *first, *last;
	const struct syntax *file;
	struct node *parent;
	const struct node *local;
	const struct node *bound; /* of an array variable */
	size_t position; /* among its parent's kids */
	VEC(struct node *) kids;
};

struct syntax {
	const char *path, *text;
	struct tokens tokens;
	VEC(struct node *) top; /* functions, declarations and macros */
	const char *failure; /* as in struct smpl_source */
	struct strv unparsed;
};

extern const struct smpl_rule syntax_rule;

/* @source is what smpl_run() made of syntax_rule. Spans that make no sense are dropped. */
struct syntax *syntax_build(struct arena *arena, const char *path,
			    const struct smpl_source *source);

/* NULL if there is no such kid. */
const struct node *node_kid(const struct node *node, size_t index);
const struct node *node_last(const struct node *node);
/* The next node below @root, parents first. NULL at the end. */
const struct node *node_next(const struct node *node, const struct node *root);
/* NOLINTBEGIN(bugprone-macro-parentheses): @item is being declared */
#define node_walk(item, root) \
	for (const struct node *item = (root); item; item = node_next(item, root))
/* NOLINTEND(bugprone-macro-parentheses) */

bool node_is(const struct node *node, enum node_kind kind, const char *text);
bool node_within(const struct node *node, const struct node *ancestor);
/* The function or file-scope variable around @node. */
const struct node *node_holder(const struct node *node);
/* Without casts, "&" and "*". */
const struct node *node_bare(const struct node *node);
/* Its tokens, run together. */
char *node_spelling(struct arena *arena, const struct node *node);
/* The source line of @token, without its end. */
char *syntax_line(struct arena *arena, const struct syntax *file, const struct token *token);
/* The offset at which that line starts. */
size_t syntax_line_start(const struct syntax *file, const struct token *token);

#endif
