/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One source file as a tree, with no config and none of the kernel's headers. The file's own
 * macros are expanded, and both arms of each #if are kept.
 */
#ifndef PERFVET_CSRC_SYNTAX_H
#define PERFVET_CSRC_SYNTAX_H

#include "csrc/token.h"

/* The #if tests around a place, innermost first. */
struct ifdef {
	const char *test; /* "CONFIG_X", however it is asked for; else the whole expression */
	bool value;
	const struct ifdef *outer;
};

/* What .text and .kids hold is noted beside each kind. Parentheses leave no node. */
enum node_kind {
	NODE_EMPTY, /* a part that was left out, or whose value says nothing */
	NODE_OPAQUE, /* any other construct: its parts, in order */
	NODE_NAME, /* the name; .local is its declaration in the function, if any */
	NODE_CONFIG, /* the test of an #if between statements, which is a NODE_IF */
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
	NODE_COMPOUND, /* "({ })": statements, value */
	NODE_LITERAL, /* a compound literal, or a list within a list: fields or values */
	NODE_FIELD, /* ".name = ...": the name; a value, or the fields or values in braces */
	NODE_VARIABLE, /* the name; initial value as for a field. Also a parameter */
	NODE_SLOT, /* a struct's member: the name; .owner is the struct */
	NODE_ENUMERATOR, /* the name; [value]. Its parent holds one enum */
	NODE_PROTOTYPE, /* the name */
	NODE_CLEANUP, /* the call that __free() makes for the variable before it */
	NODE_DECLARATION, /* any of the five above */
	NODE_BLOCK, /* statements */
	NODE_IF, /* condition, then, [else] */
	NODE_FOR, /* start, condition, step, body; also "while" */
	NODE_DO, /* body, condition */
	NODE_EACH, /* the iterator macro; arguments, body */
	NODE_SWITCH, /* value, body */
	NODE_CASE, /* "case" or "default"; [value, [last value]] */
	NODE_LABEL, /* the label */
	NODE_GOTO, /* the label */
	NODE_BREAK,
	NODE_CONTINUE,
	NODE_RETURN, /* [value] */
	NODE_STATEMENT, /* [expression] */
	NODE_FUNCTION, /* the name; parameters, body */
};

/* As much of a type as its words tell. A pointer or an array has that of what it leads to. */
struct c_type {
	uint8_t bits; /* of an integer; 0 for anything else */
	bool is_long; /* it has 32 bits on some targets, and .bits on the others */
	bool is_signed, is_void, pointer, array;
};

struct node {
	enum node_kind kind;
	struct c_type type; /* that it declares, returns or casts to */
	bool braces; /* the initial value is a list */
	bool arrow; /* a member that is reached by "->" */
	bool constant; /* a variable that is const, and no pointer */
	bool internal; /* static */
	const char *text; /* never NULL */
	const char *tag; /* the struct that it declares, returns or casts to; may be NULL */
	const struct token *first, *last;
	const struct syntax *file;
	struct node *parent;
	const struct node *local; /* of a variable: its twin in another arm of an #if */
	const struct ifdef *ifdef;
	const struct node *extents; /* of an array: a kid for each "[]". They are in no tree */
	uint32_t position; /* among its parent's kids */
	uint32_t height; /* of the tree below it */
	VEC(struct node *) kids;
	union {
		const char *owner; /* of a NODE_SLOT */
		struct node *next_call; /* from a function on, a list of all its calls */
	};
};

struct syntax {
	const char *path, *text;
	struct tokens tokens; /* as written */

	/* syntax_parse() fills in the rest. */
	struct token_list code; /* preprocessed: nodes point here */
	struct strv headers; /* the paths of its own headers, and of theirs */
	VEC(struct node *) top; /* functions and declarations */
	struct strv unparsed; /* functions and variables that .top lacks */
	const char *failure; /* why .top may lack anything */
};

/* Says which headers are a file's own. The macros of any other stay names. */
struct includer {
	/* @operand is the text from the quote or "<" on. NULL for a header that is not to be read. */
	const struct syntax *(*open)(void *context, const char *from, const char *operand);
	void *context;
};

/* Reads the tokens. @path and @text are not copied. */
struct syntax *syntax_new(struct arena *arena, const char *path, const char *text);
/* Takes any text. @includer may be NULL; the headers that it gives must live as long as @file. */
void syntax_parse(struct arena *arena, struct syntax *file, const struct includer *includer);

const struct ifdef *ifdef_new(struct arena *arena, const struct ifdef *outer, const char *test,
			      bool value);
/* 1 or 0; -1 if @ifdef leaves @test open. */
int ifdef_value(const struct ifdef *ifdef, const char *test);
/* Whether one config can have both. */
bool ifdef_agrees(const struct ifdef *left, const struct ifdef *right);
/* A test of @inner that @outer leaves open, or NULL. */
const struct ifdef *ifdef_open(const struct ifdef *inner, const struct ifdef *outer);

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
/* Whether the first token at or after @offset comes from a macro. */
bool syntax_expanded_at(const struct syntax *file, size_t offset);
/* The offset at which the line of @token starts. */
size_t syntax_line_start(const struct syntax *file, const struct token *token);

#endif
