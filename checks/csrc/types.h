/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The declarations and integer types of expressions, as far as the parsed files show them.
 */
#ifndef PERFVET_CSRC_TYPES_H
#define PERFVET_CSRC_TYPES_H

#include "csrc/program.h"

/* Takes the next word of a declaration. One that names no integer type changes nothing. */
void type_add_word(struct c_type *type, const char *word);
/* The variable or the struct's member that @node names, or is an element of; may be NULL. */
const struct node *program_declaration(const struct c_program *program, const struct node *node);
/* The size that the expression @array was declared with: NODE_EMPTY for "[]", NULL if no array. */
const struct node *program_extent(const struct c_program *program, const struct node *array);
/* The same, in bits, for what a bit operation is given. False if that is not known. */
bool program_bitmap_length(const struct c_program *program, const struct node *bitmap,
			   int64_t *length);
/* The type of the integer expression @node. Its .bits are 0 if it is none, or not known. */
struct c_type program_type(struct c_program *program, const struct node *node);
/* How many low bits of @node can be set: 64 if nothing limits them. */
unsigned int program_width(struct c_program *program, const struct node *node);

#endif
