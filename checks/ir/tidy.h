/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What only the whole of a parsed function tells of its operands. Private to ir/.
 */
#ifndef PERFVET_IR_TIDY_H
#define PERFVET_IR_TIDY_H

#include "ir/gimple.h"

void ir_function_tidy(struct ir_function *function);

#endif
