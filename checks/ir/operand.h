/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The operands of a GIMPLE statement, as gcc prints them. Private to ir/.
 */
#ifndef PERFVET_IR_OPERAND_H
#define PERFVET_IR_OPERAND_H

#include "ir/gimple.h"

/* Where a function builds the struct that it returns. */
#define IR_RESULT "<retval>"

/* Reads one at *@text, and steps over it. It sets no slot. */
struct ir_operand ir_operand_parse(struct arena *arena, const char **text);
/* The first of @stops, or the end, that lies in no string and no brackets. */
const char *ir_skip_to(const char *text, const char *stops);
/* "struct x" for "struct x * restrict"; NULL for what is no pointer. */
const char *ir_pointee(struct arena *arena, const char *type);

#endif
