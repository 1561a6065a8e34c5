// SPDX-License-Identifier: GPL-2.0-only
#include "ir/tidy.h"

#include <string.h>

static bool reads(const struct ir_operand *operand, size_t slot)
{
	return operand->kind == IR_NAME && operand->slot == slot;
}

/* How often @slot is read; @last gets an instruction that does. */
static size_t uses_of(const struct ir_function *function, size_t slot, const struct ir_insn **last)
{
	size_t count = 0;

	vec_each(block, &function->blocks) {
		vec_each(insn, &block->insns) {
			vec_each(arg, &insn->args) {
				count += reads(arg, slot);
				*last = reads(arg, slot) ? insn : *last;
			}
		}
	}
	return count;
}

/* The bits of its first argument, which has @bits, that @insn depends on; 0 if that is unknown. */
static uint64_t mask_of(const struct ir_function *function, const struct ir_insn *insn,
			uint64_t bits)
{
	const struct ir_insn *test = insn;
	uint64_t number;

	/* The top bit is tested as a sign, after a cast. */
	if (insn->op == IR_COPY &&
	    (insn->to.kind != IR_NAME || uses_of(function, insn->to.slot, &test) != 1))
		return 0;
	if (test->args.n != 2 || test->args.at[1].kind != IR_NUMBER)
		return 0;
	number = (uint64_t)test->args.at[1].number;
	if (test->op == IR_BELOW && !number && bits <= 64)
		return UINT64_C(1) << (bits - 1);
	if (test == insn && test->op == IR_ABOVE && !(number & (number + 1)))
		return ~number;
	return test == insn && test->op == IR_AND ? number : 0;
}

/* gcc tests a bit-field by loading its whole byte: the mask tells which one it wants. */
static void move_load_to_masks(struct ir_function *function, struct ir_insn *load)
{
	const struct ir_operand memory = load->args.at[0];
	const struct ir_insn *last = NULL;

	vec_each(block, &function->blocks) {
		vec_each(insn, &block->insns) {
			uint64_t mask = insn->args.n && reads(insn->args.at, load->to.slot) ?
						mask_of(function, insn, memory.bits) :
						0;

			if (!mask)
				continue;
			insn->args.at[0] = memory;
			insn->args.at[0].mask = mask;
		}
	}
	if (!uses_of(function, load->to.slot, &last))
		load->args.at[0] = (struct ir_operand){ 0 };
}

/* A function such as __cmpxchg_case_64 only looks like an SSA name: nothing assigns to it. */
static void unmask_global(const struct ir_function *function, struct ir_operand *operand)
{
	if (operand->kind != IR_NAME || function->slots.at[operand->slot].assigned ||
	    strstr(operand->name, "(D)"))
		return;
	operand->kind = IR_MEMORY;
	operand->direct = true;
}

void ir_function_tidy(struct ir_function *function)
{
	vec_each(block, &function->blocks) {
		vec_each(insn, &block->insns) {
			unmask_global(function, &insn->callee);
			vec_each(arg, &insn->args)
				unmask_global(function, arg);
			if (insn->op == IR_COPY && insn->to.kind == IR_NAME &&
			    insn->args.at[0].bits && !insn->args.at[0].mask)
				move_load_to_masks(function, insn);
		}
	}
}
