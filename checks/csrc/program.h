/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parsed files joined into one program: what a name means in each file, which
 * struct an expression is, and which functions a call can reach, through ops
 * pointers and static calls too.
 */
#ifndef PERFVET_CSRC_PROGRAM_H
#define PERFVET_CSRC_PROGRAM_H

#include "base/map.h"
#include "csrc/words.h"

struct c_program {
	struct arena *arena;
	VEC(const struct syntax *) files;
	/* Each maps a name to struct nodes. A slot's name is "tag.member". */
	struct map functions, prototypes, variables, slots, stores, calls;
	struct nodes all_stores; /* in the order of the source */
	/* From program_add_interface(): a constant, "tag.member" and "tag." to a node. */
	struct map interface;
	struct map includes; /* "file\nheader" */
	struct map targets, callees, summaries; /* remembered answers */
	/* If set, a file that the others use as an interface: no call leads into it. */
	const struct syntax *core;
};

void program_add(struct c_program *program, const struct syntax *file);
/*
 * Takes the constants and the structs' members of a kernel header, which every file then sees.
 * Its macros and functions stay names. A later @text overrides an earlier one.
 */
void program_add_interface(struct c_program *program, const char *text);
bool interface_constant(const struct c_program *program, const char *name, int64_t *value);
bool interface_has_struct(const struct c_program *program, const char *tag);
/* Whether the expression @node has one value in every config. */
bool program_constant(const struct c_program *program, const struct node *node, int64_t *value);
/* The number of elements of the expression @array, if its declaration fixes that. */
bool program_length(const struct c_program *program, const struct node *array, int64_t *length);
bool constant_fold(const char *op, uint64_t left, uint64_t right, uint64_t *result);

/* The length of "arch/NAME/" at the start of @path, or 0. */
size_t path_arch(const char *path);
/* Whether code in @from can be linked with the file @path. */
bool path_links(const char *from, const char *path);

/* These take a NODE_NAME, and are NULL if nothing that was parsed defines it. */
const struct node *program_function(const struct c_program *program, const struct node *name);
const struct node *program_variable(const struct c_program *program, const struct node *name);
/* The declaration of that function in the file or in its own headers. */
const struct node *program_prototype(const struct c_program *program, const struct node *name);
/* Adds the function, and those that stand in for it in other configs. */
void program_functions(const struct c_program *program, const struct node *name,
		       struct nodes *functions);

/* Every function called @name, whichever architecture it is for. */
const struct nodes *program_definitions(const struct c_program *program, const char *name);

/* Never NULL. A store is an assignment to a member, or a NODE_FIELD. */
const struct nodes *program_calls(const struct c_program *program, const char *name);
const struct nodes *program_stores(const struct c_program *program, const char *member);
const char *store_member(const struct node *store);
const struct node *store_value(const struct node *store);
/* Every value that its function gives to the local @variable. */
struct nodes local_values(struct arena *arena, const struct node *variable);

/* The struct that @node is or points to; NULL if it is none, or unknown. */
const char *program_tag(const struct c_program *program, const struct node *node);
/* For a NODE_MEMBER or a store: the struct that has the member, and its declaration. */
const char *program_owner(const struct c_program *program, const struct node *node);
const struct node *program_slot(const struct c_program *program, const struct node *node);
/* Whether an argument of @call is one of the structs in @tags. */
bool program_passes(const struct c_program *program, const struct node *call, const char *tags);
/* Whether the value can come from a name in @list, through local variables and constants. */
bool program_mentions(const struct c_program *program, const struct node *value, const char *list);

/* Adds the functions that @value can point to. */
void program_pointees(struct c_program *program, const struct node *value, struct nodes *functions);
/* The functions that @call can run. */
const struct nodes *program_targets(struct c_program *program, const struct node *call);
/* Those of all the calls in @root. */
const struct nodes *program_callees(struct c_program *program, const struct node *root);
/* The names that @value can come from, and for which no definition was parsed. */
struct nodes program_undefined(struct c_program *program, const struct node *value);
/* The members through which an indirect @call goes. */
struct nodes program_pointers(struct c_program *program, const struct node *call);
/* Adds to @code, a list of functions or other nodes, every function that it can call. */
void program_close(struct c_program *program, struct nodes *code);
/* The same, starting from @root alone, which may be NULL. */
struct nodes program_reach(struct c_program *program, const struct node *root);
/* The same, with the functions that are handed to another as callbacks. */
struct nodes program_reach_handed(struct c_program *program, const struct node *root);

struct summary {
	size_t nodes;
	bool mentions;
};

/* The size of all that @function leads to, and whether any of it has a text in @list. */
struct summary program_summary(struct c_program *program, const struct node *function,
			       const char *list);
/* A call to a name in @list that @root makes, or leads to. */
const struct node *program_reaches(struct c_program *program, const struct node *root,
				   const char *list);

#endif
